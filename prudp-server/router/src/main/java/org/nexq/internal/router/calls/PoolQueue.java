package org.nexq.internal.router.calls;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.limit.SharedLimit;

/** One game's tasks that wait for one pool. No game's tasks wait behind another's. */
final class PoolQueue {
    private static final long LONG_LOGIN_WAIT_NS = TimeUnit.SECONDS.toNanos(1);

    final WorkerPool pool;
    final int game;

    /** One for each {@link ThreadDemand}, so that no task waits behind one that needs something else. */
    final List<ArrayDeque<WorkerTask>> byDemand = Stream.of(ThreadDemand.ALL)
            .map(demand -> new ArrayDeque<WorkerTask>())
            .toList();

    /** The events from before the pool's first worker, while they run, and the tasks that must not overtake them. */
    @Nullable
    CallQueue catchingUp;

    final ArrayDeque<WorkerTask> behindCatchUp = new ArrayDeque<>();

    /** These three also count the tasks that wait for a serial group, a share or the catch-up. */
    int waitingTasks;

    int waitingCalls;
    long waitingBytes;

    /** The serial groups that its tasks may wait for. */
    final Set<SerialGroup> groups = new HashSet<>();

    final SharedLimit callLimit;
    final SharedLimit byteLimit;

    PoolQueue(WorkerPool pool, int game, SharedLimit callLimit, SharedLimit byteLimit) {
        this.pool = pool;
        this.game = game;
        this.callLimit = callLimit;
        this.byteLimit = byteLimit;
    }

    ArrayDeque<WorkerTask> of(ThreadDemand demand) {
        return byDemand.get(demand.ordinal());
    }

    /** Takes out the task that has waited longest among those that a worker has room for. */
    @Nullable
    WorkerTask takeNext(long nowNs) {
        WorkerTask oldest = null;
        for (ThreadDemand demand : ThreadDemand.ALL) {
            WorkerTask first = of(demand).peek();
            if (first != null && (oldest == null || first.readyNs < oldest.readyNs) && pool.hasRoom(game, demand)) {
                oldest = first;
            }
        }
        if (oldest == null) {
            return null;
        }
        // In a long queue the first logins are about to be given up by their clients, and the work would be wasted.
        boolean newestFirst = oldest.demand() == ThreadDemand.LOGIN && nowNs - oldest.readyNs > LONG_LOGIN_WAIT_NS;
        return newestFirst
                ? of(ThreadDemand.LOGIN).removeLast()
                : of(oldest.demand()).remove();
    }

    /** Whether a task can have a thread at once, and leave the reserve to other accounts. */
    boolean hasSpareThreads() {
        return pool.spareThreads(game) > of(ThreadDemand.THREAD).size();
    }

    void setParked(WorkerTask task, boolean parked) {
        if (task.parked != parked) {
            task.parked = parked;
            int sign = parked ? 1 : -1;
            int calls = task instanceof CallTask ? sign : 0;
            long bytes = (long) sign * task.weight();
            waitingTasks += sign;
            waitingCalls += calls;
            waitingBytes += bytes;
            callLimit.add(calls);
            byteLimit.add(bytes);
            if (task.share != null) {
                task.share.waitingCalls += calls;
                task.share.waitingBytes += bytes;
            }
        }
    }
}
