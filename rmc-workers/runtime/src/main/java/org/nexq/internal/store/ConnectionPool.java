package org.nexq.internal.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.process.Threads;
import org.nexq.internal.store.Database.Lease;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection pool that tells a busy database from a dead one. Callers wait their turn while it is busy. While it is
 * dead they fail at once, and one caller at a time tests whether it is back.
 */
final class ConnectionPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionPool.class);
    private static final long ATTEMPT_MS = 250;

    /** Hikari would start a thread for each pool, and on SQLite each game has a pool. */
    private static final ScheduledThreadPoolExecutor HOUSEKEEPER =
            new ScheduledThreadPoolExecutor(1, Threads.daemons("store-housekeeper"));

    static {
        HOUSEKEEPER.setRemoveOnCancelPolicy(true);
    }

    private final HikariDataSource connections;
    private final Semaphore turns;
    private final Semaphore probe = new Semaphore(1);
    private final Duration timeout;
    private volatile @Nullable Throwable outage;

    ConnectionPool(DataSource source, int size, Duration timeout) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setPoolName("store");
        config.setScheduledExecutor(HOUSEKEEPER);
        config.setDataSource(source);
        config.setAutoCommit(false);
        config.setMaximumPoolSize(size);
        config.setMinimumIdle(0);
        config.setInitializationFailTimeout(-1);
        config.setConnectionTimeout(ATTEMPT_MS);
        config.setValidationTimeout(1000);
        // Hikari derives a login timeout from the short wait above, and a slow login would never succeed.
        int loginSeconds = source.getLoginTimeout();
        this.connections = new HikariDataSource(config);
        source.setLoginTimeout(loginSeconds);
        this.turns = new Semaphore(size, true);
        this.timeout = timeout;
    }

    /** Begins a transaction, with {@code opening} as its first statement. */
    Lease begin(@Nullable String opening) throws SQLException, InterruptedException {
        return begin(opening, () -> {});
    }

    /** The same, and runs {@code onRelease} when a lease that it has returned is released. */
    Lease begin(@Nullable String opening, Runnable onRelease) throws SQLException, InterruptedException {
        long deadlineNs = System.nanoTime() + timeout.toNanos();
        if (!turns.tryAcquire(timeout.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new SQLTransientConnectionException("all of store.connections stayed in use");
        }
        Pooled lease;
        try {
            lease = new Pooled(outage == null ? connect(deadlineNs) : probe(deadlineNs));
        } catch (SQLException | RuntimeException e) {
            turns.release();
            throw e;
        }
        if (opening != null) {
            try {
                Statements.execute(lease.statements().connection(), opening);
            } catch (SQLException e) {
                lease.release();
                throw e;
            }
        }
        lease.onRelease = onRelease;
        return lease;
    }

    /** Closes the idle connections now, and the others when they are given back. */
    void dropConnections() {
        connections.getHikariPoolMXBean().softEvictConnections();
        outage = null;
    }

    private Connection probe(long deadlineNs) throws SQLException {
        if (!probe.tryAcquire()) {
            throw unreachable(outage);
        }
        try {
            Connection connection = connect(deadlineNs);
            outage = null;
            LOG.debug("The database takes connections again.");
            return connection;
        } finally {
            probe.release();
        }
    }

    private Connection connect(long deadlineNs) throws SQLException {
        while (true) {
            try {
                return connections.getConnection();
            } catch (SQLTransientConnectionException e) {
                // Hikari attaches a cause once an attempt to connect has failed. Without one, it is only slow.
                Throwable cause = e.getCause();
                if (cause != null || System.nanoTime() - deadlineNs > 0) {
                    outage = cause != null ? cause : e;
                    throw unreachable(outage);
                }
            }
        }
    }

    private static SQLException unreachable(@Nullable Throwable cause) {
        return new SQLTransientConnectionException(cause == null ? "no connection" : cause.getMessage(), cause);
    }

    @Override
    public void close() {
        connections.close();
    }

    private final class Pooled implements Lease {
        private final Connection connection;

        private Runnable onRelease = () -> {};

        Pooled(Connection connection) {
            this.connection = connection;
        }

        @Override
        public Statements statements() {
            return new Statements(connection, 0);
        }

        /** Only PostgreSQL writes through a pool. */
        @Override
        public boolean hasChanges() throws SQLException {
            return Statements.queryBoolean(connection, "SELECT txid_current_if_assigned() IS NOT NULL");
        }

        @Override
        public void commit() throws SQLException {
            // The driver would roll such a transaction back, and report success.
            if (connection.unwrap(BaseConnection.class).getTransactionState() == TransactionState.FAILED) {
                throw new SQLException("a statement on connection() failed, which spoiled the transaction");
            }
            connection.commit();
        }

        @Override
        public void release() {
            try (connection) {
                connection.rollback();
            } catch (SQLException e) {
                // When one connection has broken the others most likely have too, and each would fail a call.
                connections.getHikariPoolMXBean().softEvictConnections();
            } finally {
                turns.release();
                onRelease.run();
            }
        }
    }
}
