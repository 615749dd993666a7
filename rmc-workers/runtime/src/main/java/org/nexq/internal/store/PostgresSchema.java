package org.nexq.internal.store;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Session;
import org.nexq.internal.config.GameConfig;

/** One game's tables in the server's PostgreSQL database, reached through the server's connection pool. */
final class PostgresSchema implements Database {
    private static final int MAX_NAME_BYTES = 63;

    private final Postgres server;

    /** Empty for the game that uses the server's own schema. */
    final String schema;

    private final String quoted;
    private final Duration timeout;

    PostgresSchema(Postgres server, String game, Duration timeout) {
        this.server = server;
        this.timeout = timeout;
        schema = game.equals(GameConfig.DEFAULT) ? "" : server.schemaPrefix + game;
        quoted = '"' + schema + '"';
        if (schema.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            throw StoreErrors.misuse(
                    "The name of the schema " + schema + " is too long for PostgreSQL; shorten the game's.");
        }
    }

    boolean exists() throws SQLException {
        try (Connection connection = server.connect()) {
            return schema.isEmpty() || exists(connection);
        }
    }

    void create() throws SQLException, InterruptedException {
        try (Connection connection = server.connect()) {
            exclusively(
                    connection,
                    "schema",
                    () -> exists(connection) || Statements.execute(connection, "CREATE SCHEMA " + quoted));
        }
    }

    @Override
    public Lease write() throws SQLException, InterruptedException {
        return begin(schema.isEmpty() ? null : "SET LOCAL search_path = " + quoted);
    }

    @Override
    public Lease read() throws SQLException, InterruptedException {
        return begin(Postgres.READ_ONLY + (schema.isEmpty() ? "" : "; SET LOCAL search_path = " + quoted));
    }

    /** Advisory locks belong to the whole database, so their names include the schema's. */
    @Override
    public void lock(Connection connection, String name, boolean shared) throws SQLException {
        server.lock(connection, qualified(name), shared);
    }

    @Override
    public Connection connect() throws SQLException {
        Connection connection = server.connect();
        try {
            if (!schema.isEmpty()) {
                Statements.execute(connection, "SET search_path = " + quoted);
            }
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public Session session() throws SQLException {
        return server.session();
    }

    @Override
    public <T> T exclusively(Connection connection, String name, Exclusive<T> work)
            throws SQLException, InterruptedException {
        return server.exclusively(connection, qualified(name), work);
    }

    @Override
    public void dropConnections() {
        server.dropConnections();
    }

    @Override
    public String name() {
        return "the schema " + schema + " of " + server.name();
    }

    @Override
    public void close() {}

    private Lease begin(@Nullable String opening) throws SQLException, InterruptedException {
        if (!server.shares.tryAcquire(schema, timeout)) {
            throw new SQLTransientConnectionException("this game's share of store.connections stayed in use");
        }
        try {
            return server.pool.begin(opening, () -> server.shares.release(schema));
        } catch (SQLException | InterruptedException | RuntimeException e) {
            server.shares.release(schema);
            throw e;
        }
    }

    private String qualified(String name) {
        return schema.isEmpty() ? name : quoted + name;
    }

    private boolean exists(Connection connection) throws SQLException {
        return Statements.queryBoolean(connection, "SELECT true FROM pg_namespace WHERE nspname = ?", schema);
    }
}
