package org.nexq.internal.backup;

import java.io.Writer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.nexq.api.Import;
import org.nexq.api.store.Row;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.process.Failure;

/** Streams a nex-go server's tables, from one snapshot, to one game's plugins. */
public final class NexGoImport implements Import {
    private static final int BATCH_ROWS = 5000;

    /** What the operator is shown. */
    public interface Report {
        void progress(String table, long done, long total);

        void rejected(String table, String row, String reason);

        /** {@code obsolete} rows were deleted at the source, or have been superseded there. */
        void finished(String table, long added, long present, long obsolete, long rejected);
    }

    private static final class Rollback extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Catalog source;
    private final SourceFiles files;
    private final PluginHost host;
    private final boolean dryRun;
    private final Report report;
    private int tables;
    private String table = "";
    private long added;
    private long rejected;

    private NexGoImport(Connection source, SourceFiles files, PluginHost host, boolean dryRun, Report report) {
        this.source = new Catalog(source, SqlDialect.POSTGRESQL);
        this.files = files;
        this.host = host;
        this.dryRun = dryRun;
        this.report = report;
    }

    /** Returns how many tables the plugins have read. */
    public static int run(Connection source, SourceFiles files, PluginHost host, boolean dryRun, Report report) {
        try {
            source.setAutoCommit(false);
            source.setReadOnly(true);
            source.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            NexGoImport run = new NexGoImport(source, files, host, dryRun, report);
            host.runImporters(run);
            return run.tables;
        } catch (Failure e) {
            throw e;
        } catch (Exception e) {
            throw stopped(e);
        }
    }

    @Override
    public boolean isDryRun() {
        return dryRun;
    }

    @Override
    public Map<String, String> columns(String name) {
        try {
            return source
                    .query(
                            "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped",
                            row -> Map.entry(row.getString(1), row.getString(2)),
                            name)
                    .stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        } catch (SQLException e) {
            throw stopped(e);
        }
    }

    @Override
    public <T> void copy(String name, String query, Function<Row, T> reader, Writer<T> writer) {
        tables++;
        table = name;
        added = 0;
        rejected = 0;
        try (Statement statement = source.connection().createStatement()) {
            long total = source.query("SELECT count(*) FROM " + name, row -> row.getLong(1))
                    .get(0);
            report.progress(name, 0, total);
            statement.setFetchSize(BATCH_ROWS);
            SourceRow row = new SourceRow(statement.executeQuery(query));
            List<T> batch = new ArrayList<>();
            long read = 0;
            while (row.rows().next()) {
                read++;
                try {
                    batch.add(reader.apply(row));
                } catch (IllegalArgumentException e) {
                    reject(row.describe(), String.valueOf(e.getMessage()));
                }
                if (batch.size() == BATCH_ROWS) {
                    write(batch, writer);
                    report.progress(name, read, total);
                }
            }
            write(batch, writer);
            report.progress(name, total, total);
            report.finished(name, added, read - added - rejected, total - read, rejected);
        } catch (Exception e) {
            throw stopped(e);
        }
    }

    @Override
    public byte[] file(String path, int size) {
        return files.read(path, size);
    }

    @Override
    public void reject(String row, String reason) {
        rejected++;
        report.rejected(table, row, reason);
    }

    private <T> void write(List<T> batch, Writer<T> writer) throws Exception {
        try {
            host.runOffline("import", () -> {
                added += batch.isEmpty() ? 0 : writer.write(List.copyOf(batch));
                if (dryRun) {
                    throw new Rollback();
                }
            });
        } catch (Rollback expected) {
            // That is how a handler's work is undone.
        }
        batch.clear();
    }

    private static Failure stopped(Exception e) {
        String reason = Objects.requireNonNullElse(e.getMessage(), e.toString())
                .lines()
                .findFirst()
                .orElse("");
        return new Failure(Failure.RUNTIME, "The import has stopped, and can be run again: " + reason, e);
    }
}
