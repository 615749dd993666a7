package org.nexq.internal.front.cluster;

import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/** Removes lapsed leases, and loses none to a removal that took effect but was not answered. */
final class Reaper {
    interface Leases {
        /** Deletes the leases that have lapsed. Each is returned to exactly one node, which cleans up after it. */
        List<Long> reap(long ownRun) throws SQLException;

        List<Long> runs() throws SQLException;
    }

    private final Leases leases;
    private List<Long> known = List.of();
    private boolean unanswered;

    Reaper(Leases leases) {
        this.leases = leases;
    }

    void reap(long ownRun, LongConsumer reaped) throws SQLException {
        boolean inDoubt = unanswered;
        unanswered = true;
        List<Long> dead = leases.reap(ownRun);
        unanswered = inDoubt;
        known = known.stream().filter(run -> !dead.contains(run)).toList();
        dead.forEach(reaped::accept);
    }

    /** Returns the runs that have leases. One that went in an unanswered removal may be cleaned up by two nodes. */
    List<Long> census(LongConsumer reaped) throws SQLException {
        List<Long> runs = leases.runs();
        if (unanswered) {
            known.stream().filter(run -> !runs.contains(run)).forEach(reaped::accept);
        }
        unanswered = false;
        known = runs;
        return runs;
    }
}
