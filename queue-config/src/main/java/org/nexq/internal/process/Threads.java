package org.nexq.internal.process;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;

/** Threads that do not keep a process from ending. */
public final class Threads {
    private Threads() {}

    public static Thread startDaemon(String name, Runnable task) {
        Thread thread = daemons(name).newThread(task);
        thread.start();
        return thread;
    }

    public static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /**
     * Blocks the one thread of each executor, behind the tasks that it has now. Returns the action that lets them all go on,
     * or nothing if one of them was still busy after this long.
     */
    public static Optional<Runnable> hold(List<? extends Executor> executors, Duration timeout) {
        CountDownLatch arrived = new CountDownLatch(executors.size());
        CompletableFuture<Void> released = new CompletableFuture<>();
        for (Executor executor : executors) {
            executor.execute(() -> {
                arrived.countDown();
                released.join();
            });
        }
        try {
            if (arrived.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return Optional.of(() -> released.complete(null));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        released.complete(null);
        return Optional.empty();
    }

    /** Shuts an executor down, and waits up to this long for its tasks. */
    public static void finish(ExecutorService executor, Duration timeout) {
        executor.shutdown();
        try {
            executor.awaitTermination(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
