package org.nexq.internal.front.dispatch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.FrontStatus;

/** The workers that run one set of plugins, and the tasks that wait for them. */
final class Pool {
    /** Non-blocking calls are so short that waking a second worker costs more than this many in a row. */
    private static final int NON_BLOCKING_RUN = 64;

    final String name;
    final boolean exclusive;
    final List<WorkerLink> workers = new ArrayList<>();
    final Tally tally = new Tally();

    /** Two queues, so that calls which need no thread never wait behind those which do. */
    final ArrayDeque<Task> blocking = new ArrayDeque<>();

    final ArrayDeque<Task> nonBlocking = new ArrayDeque<>();

    /** The events from before its first worker, while they run, and the tasks that must not overtake them. */
    @Nullable
    Line catchingUp;

    final ArrayDeque<Task> behindCatchUp = new ArrayDeque<>();

    long refused;
    long busyThreadNs;

    /** These also count the tasks that wait for a serial group or the catch-up, whom no further worker would help. */
    int waitingTasks;

    int waitingCalls;
    long waitingBytes;

    private int turn;
    private boolean chosenThisTurn;

    Pool(String name, boolean exclusive) {
        this.name = name;
        this.exclusive = exclusive;
    }

    ArrayDeque<Task> queue(boolean forThread) {
        return forThread ? blocking : nonBlocking;
    }

    void setParked(Task task, boolean parked) {
        if (task.parked != parked) {
            task.parked = parked;
            int sign = parked ? 1 : -1;
            waitingTasks += sign;
            waitingCalls += task instanceof Call ? sign : 0;
            waitingBytes += (long) sign * task.weight();
        }
    }

    /** The least loaded worker with room. Ties go to a different one on each turn of the loop. */
    @Nullable
    WorkerLink choose(boolean forThread) {
        WorkerLink best = null;
        int bestLoad = Integer.MAX_VALUE;
        int count = workers.size();
        for (int i = 0; i < count; i++) {
            WorkerLink worker = workers.get((turn + i) % count);
            int load = forThread ? worker.busyThreads() : (worker.inFlight() - worker.busyThreads()) / NON_BLOCKING_RUN;
            if (load < bestLoad && worker.hasRoom(forThread)) {
                best = worker;
                bestLoad = load;
            }
        }
        chosenThisTurn |= best != null;
        return best;
    }

    void endTurn() {
        if (chosenThisTurn) {
            chosenThisTurn = false;
            turn = (turn + 1) % Math.max(1, workers.size());
        }
    }

    boolean anyWorker(Predicate<WorkerLink> test) {
        return workers.stream().anyMatch(test);
    }

    FrontStatus.Pool status(long nowNs) {
        int queued = blocking.size() + nonBlocking.size();
        long oldestNs = Math.max(waitNs(blocking.peek(), nowNs), waitNs(nonBlocking.peek(), nowNs));
        return new FrontStatus.Pool(
                name,
                queued,
                oldestNs,
                waitingTasks - queued,
                tally.calls,
                tally.errors,
                tally.queueDelayNs,
                tally.latencyNs,
                refused,
                busyThreadNs);
    }

    private static long waitNs(@Nullable Task task, long nowNs) {
        return task == null ? 0 : nowNs - task.readyNs;
    }
}
