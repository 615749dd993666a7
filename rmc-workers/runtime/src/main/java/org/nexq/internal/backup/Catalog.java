package org.nexq.internal.backup;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.files.FileTable;
import org.nexq.internal.store.StoreAccess;

/** The tables of a SQLite file, or of a connection's current PostgreSQL schema. */
record Catalog(Connection connection, SqlDialect dialect) {
    /** Backups leave these tables out. They describe running processes, and would mislead later ones. */
    private static final Set<String> TRANSIENT = Set.of(
            "nexq_owner",
            "nexq_outbox",
            "nexq_leases",
            "nexq_jobs",
            FileTable.HOLDS,
            StoreAccess.HISTORY + "nexq_jobs");

    static final String IN_SCHEMA = "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String list(List<Manifest.Column> columns) {
        return columns.stream().map(column -> quote(column.name())).collect(Collectors.joining(", "));
    }

    /** The tables with plugins' or the server's data: all but the histories of migrations. */
    List<String> dataTables() throws SQLException {
        return tables().stream()
                .filter(table -> !table.startsWith(StoreAccess.HISTORY))
                .toList();
    }

    List<String> tablesWithRows() throws SQLException {
        List<String> filled = new ArrayList<>();
        for (String table : dataTables()) {
            filled.addAll(query("SELECT 1 FROM " + quote(table) + " LIMIT 1", row -> table));
        }
        return filled;
    }

    Map<String, SortedMap<Integer, Integer>> migrations() throws SQLException {
        Map<String, SortedMap<Integer, Integer>> histories = new TreeMap<>();
        for (String table : tables()) {
            if (table.startsWith(StoreAccess.HISTORY)) {
                query(
                                "SELECT version, checksum FROM " + quote(table) + " WHERE type = 'SQL' AND success",
                                row -> Map.entry(Integer.valueOf(row.getString(1)), row.getInt(2)))
                        .forEach(step -> histories
                                .computeIfAbsent(table.substring(StoreAccess.HISTORY.length()), name -> new TreeMap<>())
                                .put(step.getKey(), step.getValue()));
            }
        }
        return histories;
    }

    /** Leaves out generated columns. */
    List<Manifest.Column> columns(String table) throws SQLException {
        Reader<Manifest.Column> reader = row -> new Manifest.Column(
                row.getString(1),
                Manifest.Type.of(row.getString(2)),
                row.getInt(3),
                row.getObject(4) == null ? null : row.getLong(4));
        if (dialect == SqlDialect.POSTGRESQL) {
            return query("""
                    SELECT attname, format_type(atttypid, NULL),
                        coalesce((SELECT array_position(conkey, attnum) FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p'), 0),
                        pg_sequence_last_value(pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass)
                    FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum
                    """, reader, quote(table));
        }
        String lastId = countsIds() ? "(SELECT seq FROM sqlite_sequence WHERE name = ?1 AND pk = 1)" : "NULL";
        return query("SELECT name, type, pk, " + lastId + " FROM pragma_table_info(?1) ORDER BY cid", reader, table);
    }

    /** Whether some table of a SQLite file has a key that counts up. */
    boolean countsIds() throws SQLException {
        return !query("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_sequence'", row -> true)
                .isEmpty();
    }

    Map<String, Long> sequences() throws SQLException {
        Map<String, Long> last = new TreeMap<>();
        if (dialect == SqlDialect.POSTGRESQL) {
            query(
                            "SELECT relname, pg_sequence_last_value(oid) FROM pg_class WHERE relnamespace = "
                                    + IN_SCHEMA + """
                     AND CASE WHEN relkind = 'S' THEN pg_sequence_last_value(oid) IS NOT NULL END
                    AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype IN ('a', 'i', 'e'))
                    """,
                            row -> Map.entry(row.getString(1), row.getLong(2)))
                    .forEach(sequence -> last.put(sequence.getKey(), sequence.getValue()));
        }
        return last;
    }

    <T> List<T> query(String sql, Reader<T> reader, Object... arguments) throws SQLException {
        try (PreparedStatement statement = prepare(sql, arguments);
                ResultSet rows = statement.executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(reader.read(rows));
            }
            return found;
        }
    }

    List<String> texts(String sql) throws SQLException {
        return query(sql, row -> row.getString(1));
    }

    void execute(String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = prepare(sql, arguments)) {
            statement.execute();
        }
    }

    void executeAll(List<String> statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    private List<String> tables() throws SQLException {
        String select = dialect == SqlDialect.SQLITE
                ? "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'"
                : "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition AND relnamespace = "
                        + IN_SCHEMA
                        + " AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')";
        return texts(select).stream()
                .filter(table -> !TRANSIENT.contains(table))
                .sorted()
                .toList();
    }

    private PreparedStatement prepare(String sql, Object[] arguments) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < arguments.length; i++) {
            statement.setObject(i + 1, arguments[i]);
        }
        return statement;
    }
}
