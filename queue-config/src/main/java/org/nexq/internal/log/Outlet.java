package org.nexq.internal.log;

import ch.qos.logback.classic.Level;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The way from the threads that log to the one that writes. When a slow terminal or disk fills the queue between
 * them, entries are dropped and counted: the event loop never waits.
 */
final class Outlet {
    static final int CAPACITY = 4096;

    private static final long TICK_MS = 1000;

    private final BlockingQueue<Object> queue = new ArrayBlockingQueue<>(CAPACITY);
    private final Repeats repeats = new Repeats();
    private final AtomicLong dropped = new AtomicLong();
    private final Consumer<Entry> writer;
    private volatile boolean queued;

    Outlet(Consumer<Entry> writer) {
        this.writer = writer;
    }

    /** Until this is called, each entry is written by the thread that logs it, which suits a short command. */
    synchronized void start() {
        if (!queued) {
            Thread thread = new Thread(this::run, "nexq-log");
            thread.setDaemon(true);
            thread.start();
            queued = true;
        }
    }

    void accept(Entry entry, String template) {
        if (!queued) {
            writer.accept(entry);
        } else if (!entry.level().isGreaterOrEqual(Level.WARN) || repeats.admit(entry, template)) {
            if (!queue.offer(entry)) {
                dropped.incrementAndGet();
            }
        }
    }

    /** Waits, up to a limit, until all that has been logged is written, with the counts of repeats. */
    void flush(Duration limit) {
        CountDownLatch written = new CountDownLatch(1);
        try {
            if (queued && queue.offer(written, limit.toMillis(), TimeUnit.MILLISECONDS)) {
                written.await(limit.toMillis(), TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        long reportedMs = 0;
        while (true) {
            try {
                Object next = repeats.isEmpty() ? queue.take() : queue.poll(TICK_MS, TimeUnit.MILLISECONDS);
                if (next instanceof Entry entry) {
                    writer.accept(entry);
                }
                long nowMs = System.currentTimeMillis();
                boolean flush = next instanceof CountDownLatch;
                if (flush || queue.isEmpty() || Math.abs(nowMs - reportedMs) >= TICK_MS) {
                    reportedMs = nowMs;
                    report(nowMs, flush);
                }
                if (next instanceof CountDownLatch written) {
                    written.countDown();
                }
            } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
                dropped.incrementAndGet(); // There is nowhere to say more, and later entries may fare better.
            }
        }
    }

    private void report(long nowMs, boolean all) {
        repeats.report(nowMs, all).forEach(writer);
        long lost = dropped.getAndSet(0);
        if (lost > 0) {
            String message = "Dropped " + lost + " log entries that came faster than they could be written";
            writer.accept(Entry.of(Level.WARN, Logging.class.getName(), message));
        }
    }
}
