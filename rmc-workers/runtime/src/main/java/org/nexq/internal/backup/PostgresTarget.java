package org.nexq.internal.backup;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.process.Failure;
import org.nexq.internal.store.StoreAccess;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** Replaces the contents of each schema, all in one transaction. */
final class PostgresTarget implements RestoreTarget {
    /** The leases stay, since they count the runs from which a cluster's connection ids are made. */
    private static final String OBJECTS = """
            SELECT found.type, found.identity
            FROM pg_depend, pg_identify_object(classid, objid, 0) AS found
            WHERE refclassid = 'pg_namespace'::regclass AND refobjid = IN_SCHEMA
            AND found.type IN ('table', 'view', 'materialized view', 'sequence', 'function', 'procedure', 'type')
            AND coalesce(found.name, '') NOT LIKE 'nexq_leases%'
            AND NOT EXISTS (SELECT FROM pg_depend part WHERE part.objid = pg_depend.objid AND part.deptype IN ('e', 'i'))
            """.replace("IN_SCHEMA", Catalog.IN_SCHEMA);

    /** What a CASCADE could take with it outside the schema. */
    private static final String ELSEWHERE = """
            SELECT pg_describe_object(classid, objid, 0) FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid <> IN_SCHEMA
            UNION ALL SELECT pg_describe_object(tableoid, oid, 0) FROM pg_constraint WHERE contype = 'f' AND connamespace <> IN_SCHEMA
            UNION ALL SELECT pg_describe_object('pg_class'::regclass, attrelid, attnum) FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
                JOIN pg_class ON pg_class.oid = attrelid WHERE typnamespace = IN_SCHEMA AND relnamespace <> IN_SCHEMA AND NOT attisdropped
            """.replace("IN_SCHEMA", Catalog.IN_SCHEMA);

    private final Map<StoreAccess, List<String>> dropped = new LinkedHashMap<>();
    private final Connection connection;
    private final Catalog catalog;
    private final String ownPath;

    PostgresTarget(StoreAccess server) throws SQLException {
        connection = server.connect();
        connection.setAutoCommit(false);
        catalog = new Catalog(connection, SqlDialect.POSTGRESQL);
        ownPath = catalog.texts("SHOW search_path").get(0);
    }

    @Override
    public List<String> tablesWithRows(StoreAccess part) throws SQLException {
        enter(part);
        return catalog.tablesWithRows();
    }

    @Override
    public Catalog begin(StoreAccess part) throws SQLException {
        if (!part.exists()) {
            catalog.executeAll(List.of("CREATE SCHEMA " + Catalog.quote(part.schema())));
        }
        enter(part);
        dropped.put(part, objects());
        Set<String> elsewhere = new TreeSet<>(catalog.texts(ELSEWHERE));
        catalog.executeAll(catalog.query(
                OBJECTS, row -> "DROP " + row.getString(1) + " IF EXISTS " + row.getString(2) + " CASCADE"));
        catalog.texts(ELSEWHERE).forEach(elsewhere::remove);
        if (!elsewhere.isEmpty()) {
            throw Failure.runtime("Replacing the store would also drop " + String.join(", ", elsewhere)
                    + ", outside its schema; drop that first.");
        }
        return catalog;
    }

    @Override
    public List<String> lostObjects() throws SQLException {
        List<String> lost = new ArrayList<>();
        for (Map.Entry<StoreAccess, List<String>> part : dropped.entrySet()) {
            enter(part.getKey());
            List<String> present = objects();
            part.getValue().stream()
                    .filter(name -> !present.contains(name) && !name.matches(".*\\.nexq_[^.]*"))
                    .forEach(lost::add);
        }
        return lost;
    }

    private List<String> objects() throws SQLException {
        return catalog.query(OBJECTS, row -> row.getString(1) + " " + row.getString(2));
    }

    @Override
    public List<String> suspendRules(Catalog catalog) throws SQLException {
        String keys =
                " FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND connamespace = " + Catalog.IN_SCHEMA;
        String triggers =
                " FROM pg_class WHERE relhastriggers AND relkind = 'r' AND relnamespace = " + Catalog.IN_SCHEMA;
        List<String> resume = new ArrayList<>(catalog.texts(
                "SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))"
                        + keys));
        resume.addAll(catalog.texts("SELECT format('ALTER TABLE %I ENABLE TRIGGER USER', relname)" + triggers));
        catalog.executeAll(catalog.texts("SELECT format('ALTER TABLE %I DISABLE TRIGGER USER', relname)" + triggers));
        catalog.executeAll(catalog.texts(
                "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)" + keys));
        return resume;
    }

    @Override
    public JsonRows.Sink sink(Catalog catalog, Manifest.Table table) throws SQLException {
        // SQLite keeps the letter case of a name that PostgreSQL has folded.
        Map<String, Manifest.Column> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        catalog.columns(table.name()).forEach(column -> own.put(column.name(), column));
        List<Manifest.Column> columns = table.columns().stream()
                .map(column -> own.getOrDefault(column.name(), column))
                .toList();
        String copy =
                "COPY " + Catalog.quote(table.name()) + " (" + Catalog.list(columns) + ") FROM STDIN (FORMAT csv)";
        var out = new PGCopyOutputStream(connection.unwrap(PGConnection.class), copy);
        StringBuilder line = new StringBuilder();
        return new JsonRows.Sink() {
            @Override
            public void add(@Nullable Object[] row) throws IOException {
                line.setLength(0);
                for (int i = 0; i < row.length; i++) {
                    append(
                            line.append(i == 0 ? "" : ","),
                            row[i],
                            columns.get(i).type());
                }
                out.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
            }

            @Override
            public void close() throws SQLException {
                out.endCopy();
            }
        };
    }

    @Override
    public void advanceIds(Catalog catalog, Manifest.Table table) throws SQLException {
        for (Manifest.Column column : catalog.columns(table.name())) {
            long lastId = table.columns().stream()
                    .filter(saved -> saved.name().equalsIgnoreCase(column.name()))
                    .flatMap(saved -> Stream.ofNullable(saved.lastId()))
                    .findAny()
                    .orElse(0L);
            if (column.type() == Manifest.Type.BIGINT) {
                String highest = "greatest(?, (SELECT max(%s) FROM %s))"
                        .formatted(Catalog.quote(column.name()), Catalog.quote(table.name()));
                catalog.execute(
                        "SELECT setval(name, nullif(" + highest
                                + ", 0)) FROM pg_get_serial_sequence(?, ?) AS name WHERE name IS NOT NULL",
                        lastId,
                        Catalog.quote(table.name()),
                        column.name());
            }
        }
        catalog.executeAll(List.of("ANALYZE " + Catalog.quote(table.name())));
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private void enter(StoreAccess part) throws SQLException {
        catalog.execute(
                "SELECT set_config('search_path', ?, false)",
                part.schema().isEmpty() ? ownPath : Catalog.quote(part.schema()));
    }

    private static void append(StringBuilder line, @Nullable Object value, Manifest.Type type) {
        Object typed = value instanceof String text && type == Manifest.Type.BYTEA
                ? text.getBytes(StandardCharsets.UTF_8)
                : value;
        if (typed instanceof byte[] bytes) {
            HexFormat.of().formatHex(line.append("\\x"), bytes);
        } else if (typed instanceof String text) {
            line.append('"').append(text.replace("\"", "\"\"")).append('"');
        } else if (typed != null) {
            line.append(typed);
        }
    }
}
