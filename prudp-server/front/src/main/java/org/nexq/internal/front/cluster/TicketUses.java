package org.nexq.internal.front.cluster;

import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.router.sessions.SessionState;

/** Remembers which connection first used each ticket, on any node, for as long as a ticket is valid. */
final class TicketUses {
    /** A ticket's two minutes, and as much again for clocks that differ. */
    private static final long MEMORY_NS = TimeUnit.MINUTES.toNanos(4);

    /**
     * One ticket can make any number of CONNECTs. Past this many the oldest are forgotten here, and only the node that
     * accepted one still refuses its replay.
     */
    static final int MAX_USES = 250_000;

    private record Use(long connection, long openedAtMs, long seenNs) {}

    private final Map<Long, Use> uses = new LinkedHashMap<>();

    boolean has(long ticketUse) {
        return uses.containsKey(ticketUse);
    }

    /**
     * Notes a use, and returns the connection that has no right to the ticket, or 0. Two nodes that accept it at the
     * same moment come to the same verdict.
     */
    long add(long ticketUse, SessionState session, long nowNs) {
        Use use = new Use(session.id(), session.openedAtMs(), nowNs);
        Use known = uses.putIfAbsent(ticketUse, use);
        if (uses.size() > MAX_USES) {
            uses.remove(uses.keySet().iterator().next());
        }
        if (known == null || known.connection() == use.connection()) {
            return 0;
        }
        if (Comparator.comparingLong(Use::openedAtMs)
                        .thenComparingLong(Use::connection)
                        .compare(known, use)
                < 0) {
            return use.connection();
        }
        uses.put(ticketUse, use);
        return known.connection();
    }

    void forgetOld(long nowNs) {
        Iterator<Use> oldestFirst = uses.values().iterator();
        while (oldestFirst.hasNext() && nowNs - oldestFirst.next().seenNs() > MEMORY_NS) {
            oldestFirst.remove();
        }
    }

    void save(EnvelopeWriter out) {
        out.list(uses.entrySet(), (o, use) -> o.number(use.getKey()).value(use.getValue()));
    }

    void load(EnvelopeReader in) {
        in.forEach(() -> uses.put(in.number(), in.value(Use.class)));
    }
}
