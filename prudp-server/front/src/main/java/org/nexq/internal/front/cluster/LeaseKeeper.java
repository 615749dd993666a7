package org.nexq.internal.front.cluster;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renews this node's lease and reaps those of the dead, on a thread of its own. It reports on the front's loop. */
final class LeaseKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
    private static final int RENEWALS_PER_LEASE = 8;

    interface Listener {
        /** The lease was gone, and this is the next one. */
        void rejoined(LeaseTable.Lease lease);

        /** The lease is gone, and the cluster will not give another. */
        void expelled(Failure reason);

        /** A lease has lapsed, and the clean-up falls to this node. */
        void reaped(long run);

        /** The runs that have leases. */
        void listRuns(List<Long> runs);
    }

    private final LeaseTable table;
    private final LeaseReaper reaper;
    private final Duration lease;
    private final Executor loop;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("lease"));
    private long run;
    private long steadySinceNs = System.nanoTime();
    private long renewedNs = steadySinceNs;
    private boolean failing;
    private volatile boolean reaps = true;
    private volatile boolean reaping;

    LeaseKeeper(LeaseTable table, Duration lease, Executor loop) {
        this.table = table;
        reaper = new LeaseReaper(table);
        this.lease = lease;
        this.loop = loop;
    }

    LeaseTable.Lease join() {
        try {
            return table.join();
        } catch (SQLException e) {
            throw Failure.runtime("Cannot join the cluster through store.url", new IOException(e.getMessage(), e));
        }
    }

    void start(long ownRun, Listener listener) {
        run = ownRun;
        thread.scheduleWithFixedDelay(
                () -> keep(listener), 0, lease.toNanos() / RENEWALS_PER_LEASE, TimeUnit.NANOSECONDS);
    }

    /**
     * Allows or forbids reaping, and returns whether a reaping is under way. A front that is handing over must not
     * reap, since it would never do the clean-up that follows.
     */
    boolean setReaps(boolean allowed) {
        reaps = allowed;
        return reaping;
    }

    /** Stops, and leaves the lease to the front that has taken over. */
    void abandon() {
        thread.execute(table::close);
        thread.shutdown();
    }

    /** Gives the lease up, so that the others need not wait for it to lapse. */
    @Override
    public void close() {
        thread.execute(() -> {
            try (table) {
                table.giveUp(run);
            } catch (SQLException e) {
                LOG.warn("The lease is left to lapse: {}", e.getMessage());
            }
        });
        Threads.finish(thread, Duration.ofSeconds(2));
    }

    private void keep(Listener listener) {
        try {
            if (!table.renew(run)) {
                LeaseTable.Lease next = table.join();
                run = next.run();
                loop.execute(() -> listener.rejoined(next));
            }
            boolean steady = steady();
            reaping = true;
            if (reaps) {
                LongConsumer reaped = dead -> loop.execute(() -> listener.reaped(dead));
                if (steady) {
                    reaper.reap(run, reaped);
                }
                List<Long> runs = reaper.listRuns(reaped);
                loop.execute(() -> listener.listRuns(runs));
            }
        } catch (SQLException e) {
            table.close();
            if (!failing) {
                LOG.warn("The lease cannot be renewed, and players stay connected meanwhile: {}", e.getMessage());
            }
            failing = true;
        } catch (Failure e) {
            loop.execute(() -> listener.expelled(e));
        } catch (RuntimeException e) {
            // The executor would never run this again, and the node would serve on without a lease.
            LOG.error("Renewing the lease failed.", e);
            table.close();
        } finally {
            reaping = false;
        }
    }

    /**
     * Whether this node has reached the database for a whole lease. After an outage every lease is overdue, and the
     * others get that long to renew theirs.
     */
    private boolean steady() {
        long nowNs = System.nanoTime();
        if (failing) {
            LOG.info("The lease is being renewed again.");
        }
        if (failing || nowNs - renewedNs > lease.toNanos() / 2) {
            steadySinceNs = nowNs;
        }
        failing = false;
        renewedNs = nowNs;
        return nowNs - steadySinceNs >= lease.toNanos();
    }
}
