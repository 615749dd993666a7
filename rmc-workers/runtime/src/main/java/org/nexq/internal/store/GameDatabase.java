package org.nexq.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.GameConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds or makes the place of one game's tables: a SQLite file beside the server's, or a schema in its PostgreSQL
 * database. The game {@code default} uses the server's own file or schema.
 */
record GameDatabase(Store server, String game) {
    private static final Logger LOG = LoggerFactory.getLogger(GameDatabase.class);

    /** On SQLite, the game's name goes before the file's extension: {@code nexq.db} gives {@code nexq-puyo.db}. */
    String url() {
        return server.dialect() == SqlDialect.SQLITE && !game.equals(GameConfig.DEFAULT)
                ? server.url.replaceFirst("^([^?]*?)(\\.[^./?]*)?(?=\\?|$)", "$1-" + game + "$2")
                : server.url;
    }

    /** Only for a PostgreSQL store. */
    PostgresSchema schema() {
        return new PostgresSchema((Postgres) server.database(), game, server.timeout);
    }

    Connection connectToSchema() throws SQLException {
        PostgresSchema schema = schema();
        if (!schema.exists()) {
            throw new StoreException("The game's schema does not exist yet.", true, null);
        }
        return schema.connect();
    }

    Database open() throws SQLException, InterruptedException {
        Database shared = server.database();
        if (shared instanceof Postgres) {
            return openSchema();
        }
        return game.equals(GameConfig.DEFAULT) ? shared : openFile();
    }

    private Database openSchema() throws SQLException, InterruptedException {
        PostgresSchema schema = schema();
        if (!schema.exists()) {
            requireNoStrayTables();
            schema.create();
            LOG.info("The game's tables are in {}, which is new.", schema.name());
        }
        return schema;
    }

    private Database openFile() throws SQLException, InterruptedException {
        boolean isNew = !fileExists();
        if (isNew) {
            requireNoStrayTables();
        }
        Database own = Sqlite.open(url(), server.connections, server.timeout);
        if (isNew) {
            LOG.info("The game's tables are in {}, which is new.", own.name());
        }
        return own;
    }

    private boolean fileExists() throws SQLException {
        try {
            Sqlite.inspect(url()).close();
            return true;
        } catch (SQLException e) {
            if (StoreErrors.isMissingFile(e)) {
                return false;
            }
            throw e;
        }
    }

    /**
     * Plugins' tables in the server's own file or schema belong to the game {@code default}. If the config has no such
     * game, it has most likely been renamed, and would start again with empty tables.
     */
    private void requireNoStrayTables() throws SQLException {
        if (server.hasGame(GameConfig.DEFAULT)) {
            return;
        }
        try (Connection connection = server.database().connect()) {
            if (OwnerTable.tables(connection, Migrator.HISTORY + "%").stream()
                    .anyMatch(table -> !table.startsWith(Migrator.HISTORY + "nexq_"))) {
                throw StoreErrors.misuse(
                        "Its tables would be new, while those in "
                                + server.database().name()
                                + " are of a config without games, or of the game default, and no game would use them; name their game default, or if it is gone for good, drop its tables.");
            }
        }
    }
}
