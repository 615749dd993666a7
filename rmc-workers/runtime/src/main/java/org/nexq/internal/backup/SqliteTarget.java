package org.nexq.internal.backup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.store.StoreAccess;

/** Builds each file beside the one that it replaces. */
final class SqliteTarget implements RestoreTarget {
    private static final int BATCH_ROWS = 1000;

    private record Staged(StoreAccess part, Path file, Connection connection) {}

    private final List<Staged> staged = new ArrayList<>();

    @Override
    public List<String> tablesWithRows(StoreAccess part) throws SQLException {
        if (!part.exists()) {
            return List.of();
        }
        try (Connection connection = part.connect()) {
            return new Catalog(connection, SqlDialect.SQLITE).tablesWithRows();
        } catch (SQLException damaged) {
            return List.of(part.file() + ", which cannot be read");
        }
    }

    @Override
    public Catalog begin(StoreAccess part) throws SQLException, IOException {
        Path file = Path.of((part.exists() ? part.file().toRealPath() : part.file()) + "-restoring");
        Files.deleteIfExists(file);
        Connection connection = StoreAccess.createScratchFile(file);
        staged.add(new Staged(part, file, connection));
        // Root may restore for the user that the server runs as.
        Files.setOwner(
                file,
                Files.getOwner(
                        part.exists() ? part.file() : file.toAbsolutePath().getParent()));
        connection.setAutoCommit(false);
        return new Catalog(connection, SqlDialect.SQLITE);
    }

    @Override
    public List<String> suspendRules(Catalog catalog) throws SQLException {
        List<String> triggers = catalog.texts("SELECT sql FROM sqlite_schema WHERE type = 'trigger'");
        catalog.executeAll(
                catalog.texts("SELECT format('DROP TRIGGER \"%w\"', name) FROM sqlite_schema WHERE type = 'trigger'"));
        return triggers;
    }

    @Override
    public JsonRows.Sink sink(Catalog catalog, Manifest.Table table) throws SQLException {
        String values = String.join(", ", Collections.nCopies(table.columns().size(), "?"));
        PreparedStatement insert = catalog.connection()
                .prepareStatement("INSERT INTO " + Catalog.quote(table.name()) + " (" + Catalog.list(table.columns())
                        + ") VALUES (" + values + ")");
        return new JsonRows.Sink() {
            private long rows;

            @Override
            public void add(@Nullable Object[] row) throws SQLException {
                for (int i = 0; i < row.length; i++) {
                    insert.setObject(i + 1, row[i]);
                }
                insert.addBatch();
                if (++rows % BATCH_ROWS == 0) {
                    insert.executeBatch();
                }
            }

            @Override
            public void close() throws SQLException {
                try (insert) {
                    insert.executeBatch();
                }
            }
        };
    }

    @Override
    public void advanceIds(Catalog catalog, Manifest.Table table) throws SQLException {
        for (Manifest.Column column : table.columns()) {
            Long lastId = column.lastId();
            if (lastId != null && column.key() == 1 && catalog.countsIds()) {
                catalog.execute(
                        "INSERT INTO sqlite_sequence SELECT ?1, 0 WHERE ?1 NOT IN (SELECT name FROM sqlite_sequence)",
                        table.name());
                catalog.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", lastId, table.name());
            }
        }
    }

    @Override
    public void commit() throws SQLException, IOException {
        for (Staged each : staged) {
            each.connection.commit();
            each.connection.close();
        }
        for (Staged each : staged) {
            each.part.replaceWith(each.file);
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        for (Staged each : staged) {
            each.connection.close();
            Files.deleteIfExists(each.file);
        }
    }
}
