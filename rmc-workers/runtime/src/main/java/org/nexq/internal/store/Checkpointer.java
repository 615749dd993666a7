package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves SQLite's log into the database shortly after a commit, and outside the writer's turn. Left to itself, SQLite
 * would do that within every hundredth commit or so, while all other writers wait.
 */
final class Checkpointer implements AutoCloseable {
    /** The log can only start over in a pause between writers. At this length a commit makes one. */
    static final int LOG_PAGES = 8192;

    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);
    private static final long DELAY_MS = 250;

    private final Connection connection;
    private final AtomicBoolean due = new AtomicBoolean();
    private final ScheduledThreadPoolExecutor thread =
            new ScheduledThreadPoolExecutor(1, Threads.daemons("store-checkpoints"));

    Checkpointer(Connection connection) {
        this.connection = connection;
        thread.setKeepAliveTime(5, TimeUnit.SECONDS);
        thread.allowCoreThreadTimeOut(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    void committed() {
        if (due.compareAndSet(false, true)) {
            try {
                thread.schedule(this::checkpoint, DELAY_MS, TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException closing) {
                // The last connection to close makes a checkpoint.
            }
        }
    }

    private void checkpoint() {
        due.set(false);
        try {
            Statements.execute(connection, "PRAGMA wal_checkpoint(PASSIVE)");
        } catch (SQLException e) {
            LOG.warn("A checkpoint of the SQLite store failed: {}", e.getMessage());
        }
    }

    /** Waits for a checkpoint under way, so that no file appears after the store has closed. */
    @Override
    public void close() {
        Threads.finish(thread, Duration.ofSeconds(5));
    }
}
