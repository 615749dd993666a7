package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Session;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * PostgreSQL. Its locks are advisory locks of a transaction, so a holder that dies or is cut off loses its lock only
 * together with its writes.
 */
final class Postgres implements Database {
    static final String READ_ONLY = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY";

    private static final int CONNECT_SECONDS = 2;
    private static final int LOGIN_SECONDS = 5;
    private static final int PROBE_SECONDS = 4;
    private static final Duration GRACE = Duration.ofSeconds(10);
    private static final long LOCK_POLL_MS = 20;

    private final String name;
    private final DataSource migrations;
    private final DataSource sessions;
    final ConnectionPool pool;
    final ConnectionShares shares;

    /** What the names of games' schemas begin with. Servers that share a database have different ones. */
    final String schemaPrefix;

    private Postgres(String url, Properties given, int connections, Duration timeout) throws SQLException {
        name = "the PostgreSQL database " + PGProperty.PG_DBNAME.getOrDefault(given) + " on "
                + PGProperty.PG_HOST.getOrDefault(given) + ", port " + PGProperty.PG_PORT.getOrDefault(given);
        schemaPrefix = Objects.requireNonNullElse(PGProperty.CURRENT_SCHEMA.getOrDefault(given), "nexq")
                        .split(",", 2)[0]
                        .replace("\"", "")
                        .strip()
                + "_";
        migrations = new Source(url, given, 0, Map.of());
        // Behind a pooler, keep-alives do not tell the server that a worker's machine has vanished.
        sessions = new Source(url, given, LOGIN_SECONDS, Map.of("idle_session_timeout", GRACE.toMillis()));
        // An interrupt does not end a read from a socket, so both ends keep the call's deadline themselves.
        Map<String, Long> limits = Map.of(
                "statement_timeout",
                timeout.toMillis(),
                "idle_in_transaction_session_timeout",
                timeout.plus(GRACE).toMillis());
        shares = new ConnectionShares(connections);
        pool = new ConnectionPool(new Source(url, given, (int) timeout.toSeconds() + 2, limits), connections, timeout);
    }

    static Database open(String url, int connections, Duration timeout) throws SQLException {
        // The driver logs a URL whose address it cannot parse, so that part is tried without the credentials.
        Properties given = Driver.parseURL(url.split("\\?", 2)[0], null) == null ? null : Driver.parseURL(url, null);
        if (given == null) {
            throw StoreErrors.misuse("store.url is not of the form jdbc:postgresql://HOST:PORT/DATABASE.");
        }
        return new Postgres(url, given, connections, timeout);
    }

    @Override
    public Lease write() throws SQLException, InterruptedException {
        return pool.begin(null);
    }

    @Override
    public Lease read() throws SQLException, InterruptedException {
        return pool.begin(READ_ONLY);
    }

    @Override
    public void lock(Connection connection, String name, boolean shared) throws SQLException {
        Statements.queryBoolean(
                connection,
                "SELECT true FROM pg_advisory_xact_lock" + (shared ? "_shared" : "") + "(hashtextextended(?, 0))",
                name);
    }

    @Override
    public Connection connect() throws SQLException {
        return migrations.getConnection();
    }

    @Override
    public Session session() throws SQLException {
        Connection connection = sessions.getConnection();
        connection.setNetworkTimeout(Runnable::run, PROBE_SECONDS * 1000);
        return new PostgresSession(connection);
    }

    /** Polls, because a statement that waited would hold a snapshot, which holds up vacuuming and index builds. */
    @Override
    public <T> T exclusively(Connection connection, String name, Exclusive<T> work)
            throws SQLException, InterruptedException {
        while (!Statements.queryBoolean(connection, "SELECT pg_try_advisory_lock(hashtextextended(?, 1))", name)) {
            Thread.sleep(LOCK_POLL_MS);
        }
        // After a failure the caller closes the connection, which frees the lock.
        T result = work.run();
        Statements.queryBoolean(connection, "SELECT pg_advisory_unlock(hashtextextended(?, 1))", name);
        return result;
    }

    @Override
    public void dropConnections() {
        pool.dropConnections();
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void close() {
        pool.close();
    }

    /** Connections with NexQ's defaults. What the URL says wins over them. */
    private static final class Source extends PGSimpleDataSource {
        private static final long serialVersionUID = 1;

        /**
         * Settings are made after the login, since a pooler refuses them as start-up options. With these keep-alives
         * the server ends the session of a machine that has vanished, and frees its locks, in about 10 s. Any
         * synchronous_commit but "off" already waits for the disk.
         */
        private static final String SET_UP = """
                SELECT set_config(name, wanted, false)
                FROM (VALUES %s('tcp_keepalives_idle', '4'), ('tcp_keepalives_interval', '2'),
                    ('tcp_keepalives_count', '3'), ('tcp_user_timeout', '10000'), ('synchronous_commit', 'on')
                ) AS defaults (name, wanted) JOIN pg_settings USING (name)
                WHERE source <> 'client' AND (name <> 'synchronous_commit' OR setting = 'off')""";

        private final String setUp;

        Source(String url, Properties given, int socketSeconds, Map<String, Long> limitsMs) {
            StringBuilder limits = new StringBuilder();
            limitsMs.forEach((setting, ms) -> limits.append("('" + setting + "', '" + ms + "'), "));
            setUp = SET_UP.formatted(limits);
            setUrl(url);
            // Of several hosts, only the primary is of use.
            boolean severalHosts =
                    String.valueOf(PGProperty.PG_HOST.getOrDefault(given)).contains(",");
            Map.of(
                            PGProperty.APPLICATION_NAME,
                            "nexq",
                            PGProperty.CONNECT_TIMEOUT,
                            CONNECT_SECONDS,
                            PGProperty.LOGIN_TIMEOUT,
                            LOGIN_SECONDS,
                            PGProperty.SOCKET_TIMEOUT,
                            socketSeconds,
                            PGProperty.TCP_KEEP_ALIVE,
                            true,
                            PGProperty.TARGET_SERVER_TYPE,
                            severalHosts ? "primary" : "any")
                    .forEach((property, value) -> {
                        if (!property.isPresent(given)) {
                            setProperty(property, value.toString());
                        }
                    });
        }

        @Override
        public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
            Connection connection = super.getConnection(user, password);
            try {
                Statements.execute(connection, setUp);
                return connection;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
    }
}
