package org.nexq.internal.lane;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Keeps one end of a lane in open segments from a background thread, so that the end itself never waits for a file. */
abstract class Supply {
    private final List<Queue<Segment>> ready = List.of(new ConcurrentLinkedQueue<>(), new ConcurrentLinkedQueue<>());
    private final Executor background;
    private final Runnable wakeUp;

    Supply(Executor background, Runnable wakeUp) {
        this.background = background;
        this.wakeUp = wakeUp;
    }

    static ScheduledThreadPoolExecutor backgroundThread() {
        ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "nexq-lanes");
            thread.setDaemon(true);
            return thread;
        });
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        executor.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
        return executor;
    }

    /** The queue's next segment, or null until it is open. The end is woken when it is. */
    @Nullable
    Segment take(Direction queue) {
        return ready.get(queue.ordinal()).poll();
    }

    final boolean hasReady(Direction queue) {
        return !ready.get(queue.ordinal()).isEmpty();
    }

    final void giveBack(Segment segment) {
        background.execute(segment::close);
    }

    /** Tells the background thread that a segment has been made or read. */
    final void segmentsChanged() {
        background.execute(this::refill);
    }

    void close() {
        background.execute(this::release);
    }

    /** Whether the end should take on no new work, because its answers might find no room. */
    boolean starved() {
        return false;
    }

    /** Brings the segments in line with the control page, on the background thread. */
    abstract void refill();

    /** The last thing that the background thread does for this lane. */
    void release() {
        for (Queue<Segment> segments : ready) {
            segments.forEach(Segment::close);
            segments.clear();
        }
    }

    final void deliver(Direction queue, Segment segment) {
        ready.get(queue.ordinal()).add(segment);
    }

    final void wakeUp() {
        wakeUp.run();
    }
}
