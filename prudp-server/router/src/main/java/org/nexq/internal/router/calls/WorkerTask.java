package org.nexq.internal.router.calls;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.EnvelopeWriter;

/** A call or an event, from its arrival until its handler has ended. */
public abstract sealed class WorkerTask permits CallTask, EventTask, OperationTask, RecoveryTask {
    @Nullable
    CallQueue queue;

    @Nullable
    WorkerTask nextInQueue;

    /** Null for a call that has no route yet. */
    @Nullable
    TaskTarget target;

    /** Who pays for it. */
    @Nullable
    AccountShare share;

    /** Whether it counts among its share's running tasks. */
    boolean holdsShare;

    /** Null until its share has let it past. */
    @Nullable
    ThreadDemand demand;

    /** Whether it may hold its serial group beside others. */
    boolean sharesGroup;

    /** When it reached the head of its queue. */
    long readyNs;

    /** Whether it counts among its pool's waiting tasks. */
    boolean parked;

    private @Nullable PoolMember worker;
    private long sequence;
    private long dispatchedNs;

    /** Notes that a worker has been given it, under a number that is new on that worker's lane. */
    public final void onDispatched(PoolMember holder, long laneSequence, long nowNs) {
        worker = holder;
        sequence = laneSequence;
        dispatchedNs = nowNs;
    }

    /** Notes that its worker holds it no more. */
    public final void onReturned() {
        worker = null;
    }

    final boolean isOnWorker() {
        return worker != null;
    }

    final void grant(long queryId) {
        if (worker != null) {
            worker.grant(queryId);
        }
    }

    public final long sequence() {
        return sequence;
    }

    public final long dispatchedNs() {
        return dispatchedNs;
    }

    public final ThreadDemand demand() {
        return Objects.requireNonNull(demand);
    }

    /** Its game's place among the server's. */
    public final int game() {
        return target().queue().game;
    }

    TaskTarget target() {
        return Objects.requireNonNull(target);
    }

    /** What it costs in memory while it waits. */
    int weight() {
        return 0;
    }

    public abstract String name();

    /** {@code game} is its game's place among the worker's, which may be those of an earlier front. */
    public abstract void encode(EnvelopeWriter out, int slot, int game);
}
