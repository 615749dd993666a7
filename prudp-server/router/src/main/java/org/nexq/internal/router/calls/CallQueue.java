package org.nexq.internal.router.calls;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's tasks. Only the first may run, which keeps their order whichever workers they go to. */
public final class CallQueue {
    final @Nullable AccountShare share;

    private @Nullable WorkerTask first;
    private @Nullable WorkerTask last;
    private @Nullable Runnable onEmpty;
    private int size;
    private int calls;
    private long bytes;

    CallQueue(@Nullable AccountShare share) {
        this.share = share;
    }

    public int size() {
        return size;
    }

    Stream<WorkerTask> tasks() {
        return Stream.iterate(first, Objects::nonNull, task -> task.nextInQueue);
    }

    /** Runs the action once, now or as soon as the last task has ended. */
    void whenEmpty(Runnable action) {
        if (first == null) {
            action.run();
        } else {
            onEmpty = action;
        }
    }

    /** Its size without the events, which its client does not cause. */
    int calls() {
        return calls;
    }

    long bytes() {
        return bytes;
    }

    /** Says whether the task is the first. */
    boolean add(WorkerTask task) {
        task.queue = this;
        if (last == null) {
            first = task;
        } else {
            last.nextInQueue = task;
        }
        last = task;
        size++;
        calls += task instanceof CallTask ? 1 : 0;
        bytes += task.weight();
        return size == 1;
    }

    /** Takes out the first task, and returns the next. */
    @Nullable
    WorkerTask advance() {
        WorkerTask ended = Objects.requireNonNull(first);
        WorkerTask next = ended.nextInQueue;
        ended.nextInQueue = null;
        ended.queue = null;
        first = next;
        size--;
        calls -= ended instanceof CallTask ? 1 : 0;
        bytes -= ended.weight();
        if (next == null) {
            last = null;
            Runnable action = onEmpty;
            onEmpty = null;
            if (action != null) {
                action.run();
            }
        }
        return next;
    }
}
