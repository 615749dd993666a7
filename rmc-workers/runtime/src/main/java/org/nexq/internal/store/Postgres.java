package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * PostgreSQL. Its locks are advisory locks of a transaction, so a holder that dies or is cut off loses its lock only
 * together with its writes.
 */
final class Postgres implements Database {
    private static final int CONNECT_SECONDS = 2;
    private static final Duration GRACE = Duration.ofSeconds(10);

    /** The server ends the session of a machine that has vanished, and frees its locks, in about 10 s. */
    private static final String KEEPALIVE =
            " -c tcp_keepalives_idle=4 -c tcp_keepalives_interval=2 -c tcp_keepalives_count=3 -c tcp_user_timeout=10000 ";

    private final DataSource unpooled;
    private final Pool pool;

    private Postgres(DataSource unpooled, Pool pool) {
        this.unpooled = unpooled;
        this.pool = pool;
    }

    static Database open(String url, int connections, Duration timeout) {
        // An interrupt does not end a read from a socket, so both ends keep the call's deadline themselves.
        Duration abandoned = timeout.plus(GRACE);
        String limits = "-c statement_timeout=" + timeout.toMillis() + " -c idle_in_transaction_session_timeout="
                + abandoned.toMillis();
        DataSource pooled = source(url, limits, (int) timeout.toSeconds() + 2);
        return new Postgres(source(url, "", 0), new Pool(pooled, connections, timeout));
    }

    /** What the URL says wins over these defaults. */
    private static DataSource source(String url, String options, int socketSeconds) {
        Properties given = Driver.parseURL(url, null);
        if (given == null) {
            throw Errors.misuse("store.url is not of the form jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.");
        }
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        source.setOptions(options + KEEPALIVE + Objects.toString(PGProperty.OPTIONS.getOrNull(given), ""));
        if (!PGProperty.APPLICATION_NAME.isPresent(given)) {
            source.setApplicationName("nexq");
        }
        if (!PGProperty.CONNECT_TIMEOUT.isPresent(given)) {
            source.setConnectTimeout(CONNECT_SECONDS);
        }
        if (!PGProperty.SOCKET_TIMEOUT.isPresent(given)) {
            source.setSocketTimeout(socketSeconds);
        }
        return source;
    }

    @Override
    public Lease write() throws SQLException, InterruptedException {
        return pool.begin(null);
    }

    @Override
    public Lease read() throws SQLException, InterruptedException {
        return pool.begin("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    }

    @Override
    public void lock(Connection connection, String name) throws SQLException {
        select(connection, "SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", name);
    }

    @Override
    public DataSource unpooled() {
        return unpooled;
    }

    @Override
    public void migrateAlone(Runnable migration) throws SQLException {
        try (Connection holder = unpooled.getConnection()) {
            select(holder, "SELECT pg_advisory_lock(hashtextextended(?, 1))", "migrations");
            migration.run();
        }
    }

    private static void select(Connection connection, String sql, String name) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            Values.bind(statement, 1, name);
            statement.execute();
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
