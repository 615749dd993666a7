package org.nexq.internal.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The queue for SQLite's one writer, across threads and processes.
 *
 * <p>SQLite itself makes a writer sleep and retry, for up to 100 ms at a time, and a busy process can starve the rest.
 * Here the kernel wakes the next writer at once, and frees the turn of a process that dies. The turn is a lock on one
 * byte of a file. Only the holder of a second byte, the turnstile, may wait for it, so that a process that has just had
 * its turn cannot take another before a waiting one has woken.
 */
final class WriterTurn {
    /** File locks belong to the process, so all of its stores on one file must share one queue. */
    private static final Map<Path, WriterTurn> BY_FILE = new ConcurrentHashMap<>();

    private static final int TURNSTILE = 0;
    private static final int TURN = 1;
    private static final long RETRY_NS = 500_000;

    private final Path file;
    private final Semaphore threads = new Semaphore(1, true);
    private volatile @Nullable Thread holder;
    private @Nullable FileChannel channel;

    private WriterTurn(Path file) {
        this.file = file;
    }

    static WriterTurn on(Path file) {
        return BY_FILE.computeIfAbsent(file, WriterTurn::new);
    }

    void take(Duration timeout) throws SQLException, InterruptedException {
        if (holder == Thread.currentThread()) {
            throw StoreErrors.misuse(
                    "This thread is already in a transaction that writes, and SQLite has only one writer.");
        }
        if (!threads.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new SQLTransientException("another transaction has been writing for " + timeout.toMillis() + " ms");
        }
        try {
            channel = FileChannel.open(file, Set.of(CREATE, WRITE), SqliteFiles.PRIVATE);
            FileLock turnstile = lock(channel, TURNSTILE);
            lock(channel, TURN);
            turnstile.release();
            holder = Thread.currentThread();
        } catch (IOException e) {
            release();
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            throw new SQLException("cannot lock " + file + " (" + e + ")", e);
        }
    }

    /**
     * The kernel refuses to wait when two processes each hold what the other asks for. With a file for each game that is no deadlock,
     * since the holders are other threads. Any other cause of a failure makes {@code tryLock} fail too.
     */
    private static FileLock lock(FileChannel file, int position) throws IOException {
        while (true) {
            try {
                return file.lock(position, 1, false);
            } catch (IOException refused) {
                FileLock lock = file.tryLock(position, 1, false);
                if (lock != null) {
                    return lock;
                }
                LockSupport.parkNanos(RETRY_NS);
            }
        }
    }

    void release() {
        holder = null;
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException ignored) {
            // The descriptor is gone all the same, and its locks with it.
        } finally {
            channel = null;
            threads.release();
        }
    }
}
