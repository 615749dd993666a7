package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A worker's presence on a PostgreSQL store. A key is a shared advisory lock, which ends with the connection. */
final class PostgresSession implements Database.Session {
    /** Servers that use different schemas of one database do not meet. */
    private static final String LOCK = "(hashtextextended(current_schema(), ?))";

    /** Spills about 100 KB into a temporary file. That needs free space, and leaves nothing to vacuum or replicate. */
    private static final String USE_DISK = "SET work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 8000)";

    private static final Duration DISK_PERIOD = Duration.ofSeconds(10);
    private static final String TEMP_FILE_LIMIT = "53400";

    private final Connection connection;
    private long diskDueNs = System.nanoTime();

    PostgresSession(Connection connection) {
        this.connection = connection;
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public void hold(long key) throws SQLException {
        Statements.queryBoolean(connection, "SELECT true FROM pg_advisory_lock_shared" + LOCK, key);
    }

    @Override
    public boolean isHeld(long key) throws SQLException {
        return !Statements.queryBoolean(connection, "SELECT pg_try_advisory_xact_lock" + LOCK, key);
    }

    @Override
    public void probe() throws SQLException {
        if (Statements.queryBoolean(connection, "SELECT current_setting('transaction_read_only')::boolean")) {
            throw new SQLException("the database is read-only", StoreErrors.READ_ONLY);
        }
        if (System.nanoTime() - diskDueNs >= 0) {
            try {
                Statements.execute(connection, USE_DISK);
            } catch (SQLException e) {
                if (!TEMP_FILE_LIMIT.equals(e.getSQLState())) {
                    throw e;
                }
            }
            diskDueNs = System.nanoTime() + DISK_PERIOD.toNanos();
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
