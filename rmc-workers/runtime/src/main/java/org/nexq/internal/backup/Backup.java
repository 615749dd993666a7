package org.nexq.internal.backup;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.files.FileTable;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.StoreAccess;

/** Writes a store to one file. It reads from snapshots, so players go on writing. */
public final class Backup {
    private static final int FETCH_ROWS = 2000;

    /** Counts what a backup has written, or a restore has read. */
    public record Summary(List<String> games, int tables, long rows, long files) {
        static Summary of(List<Manifest.Part> parts) {
            List<Manifest.Table> tables =
                    parts.stream().flatMap(part -> part.tables().stream()).toList();
            return new Summary(
                    parts.stream().map(Manifest.Part::game).toList(),
                    tables.size(),
                    tables.stream().mapToLong(Manifest.Table::rows).sum(),
                    parts.stream()
                            .mapToLong(part ->
                                    part.files() == null ? 0 : part.files().count())
                            .sum());
        }
    }

    /**
     * Where the games' files are.
     *
     * @param onMissing gets the key of each file that has a row and is not there
     */
    public record FileSource(Function<String, FileBackend> ofGame, Consumer<String> onMissing) {}

    private final SqlDialect dialect;
    private final FileSource source;
    private final ZipOutputStream zip;
    private final List<Manifest.Part> parts = new ArrayList<>();

    private Backup(SqlDialect dialect, ZipOutputStream zip, FileSource source) {
        this.source = source;
        this.dialect = dialect;
        this.zip = zip;
    }

    /** The file appears whole or not at all, with mode 0600. {@code games} are stored names. */
    public static Summary write(Store store, FileSource source, List<String> games, Path file, String release) {
        if (Files.exists(file)
                && !(Files.isRegularFile(file) && (file.toFile().length() == 0 || BackupFile.isBackup(file)))) {
            throw Failure.usage(file + " exists and is no NexQ backup; choose another name.");
        }
        try {
            Path partial = Files.createTempFile(file.toAbsolutePath().getParent(), ".nexq-backup-", null);
            partial.toFile().deleteOnExit();
            Summary summary;
            try (FileOutputStream out = new FileOutputStream(partial.toFile());
                    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16))) {
                zip.setLevel(Deflater.BEST_SPEED);
                summary = new Backup(store.dialect(), zip, source).addAll(store, games, release);
                zip.finish();
                zip.flush();
                out.getFD().sync();
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            FileTrees.syncDirectoryOf(file);
            return summary;
        } catch (IOException e) {
            throw Failure.runtime("Cannot write " + file, e);
        } catch (SQLException | StoreException e) {
            throw Failure.runtime("Cannot read the store: " + e.getMessage());
        }
    }

    private Summary addAll(Store store, List<String> games, String release) throws SQLException, IOException {
        String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        for (String game : games) {
            StoreAccess access = new StoreAccess(store.of(game));
            if (access.exists()) {
                add(game, access);
            }
        }
        if (parts.stream().allMatch(part -> part.tables().isEmpty())) {
            throw Failure.runtime("There is nothing to back up: "
                    + (dialect == SqlDialect.SQLITE ? new StoreAccess(store).file() : "the database")
                    + " has no tables. Name the server's config with --config.");
        }
        zip.putNextEntry(new ZipEntry(Manifest.ENTRY));
        zip.write(ControlProtocol.line(new Manifest(Manifest.FORMAT, Manifest.VERSION, release, time, dialect, parts)));
        return Summary.of(parts);
    }

    @SuppressWarnings("try") // The hold is only held.
    private void add(String game, StoreAccess access) throws SQLException, IOException {
        boolean hasFiles;
        try (Connection connection = access.connect()) {
            hasFiles = new Catalog(connection, dialect).dataTables().contains(FileTable.NAME);
        }
        try (FileHold hold = hasFiles ? new FileHold(access.store()) : null;
                KeyList keys = new KeyList()) {
            Manifest.Part part;
            try (Connection connection = access.connect()) {
                connection.setAutoCommit(false);
                if (dialect == SqlDialect.POSTGRESQL) {
                    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                }
                Catalog catalog = new Catalog(connection, dialect);
                part = new Manifest.Part(
                        game, catalog.migrations(), addTables(game, catalog), catalog.sequences(), null);
                if (hasFiles) {
                    keys.fill(connection, "SELECT file_key FROM nexq_files WHERE state = 'KEPT'");
                }
            }
            parts.add(
                    hasFiles
                            ? new Manifest.Part(
                                    game, part.migrations(), part.tables(), part.sequences(), addFiles(game, keys))
                            : part);
        }
    }

    private Manifest.StoredFiles addFiles(String game, KeyList keys) throws SQLException, IOException {
        String entry = game + "/files";
        zip.putNextEntry(new ZipEntry(entry));
        try (FileBackend files = source.ofGame().apply(game)) {
            return new Manifest.StoredFiles(entry, FileEntry.write(keys, files, zip, source.onMissing()));
        }
    }

    private List<Manifest.Table> addTables(String game, Catalog catalog) throws SQLException, IOException {
        List<Manifest.Table> tables = new ArrayList<>();
        for (String table : catalog.dataTables()) {
            List<Manifest.Column> columns = catalog.columns(table);
            String entry = game + "/" + URLEncoder.encode(table, StandardCharsets.UTF_8) + ".jsonl";
            zip.putNextEntry(new ZipEntry(entry));
            try (Statement statement = catalog.connection().createStatement()) {
                statement.setFetchSize(FETCH_ROWS);
                ResultSet rows =
                        statement.executeQuery("SELECT " + Catalog.list(columns) + " FROM " + Catalog.quote(table));
                tables.add(new Manifest.Table(table, columns, entry, JsonRows.write(rows, columns, dialect, zip)));
            }
        }
        return tables;
    }
}
