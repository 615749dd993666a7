package org.nexq.internal.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.process.FileTrees;
import org.sqlite.SQLiteConfig;

/** What backing up and restoring need of a store, or of one game's part of it, beyond its transactions. */
public record StoreAccess(Store store) {
    /** What the names of the tables with the migrations' histories begin with. */
    public static final String HISTORY = Migrator.HISTORY;

    public static String historyName(String plugin) {
        return Migrator.historyName(plugin);
    }

    public static int checksum(Migration step, SqlDialect dialect) {
        return Migrator.checksum(step.script(dialect));
    }

    public boolean exists() throws SQLException {
        if (store.dialect() == SqlDialect.SQLITE) {
            return Files.exists(file());
        }
        Store server = store.server;
        return server == null || new GameDatabase(server, store.game).schema().exists();
    }

    /** A connection without time limits. On SQLite it only reads. */
    public Connection connect() throws SQLException {
        return store.inspect();
    }

    /** The SQLite file, which need not exist. */
    public Path file() {
        return SqliteFiles.named(store.url).database();
    }

    /** The name of a game's PostgreSQL schema, or empty for the server's own. */
    public String schema() {
        Store server = store.server;
        return server == null ? "" : new GameDatabase(server, store.game).schema().schema;
    }

    /** The plugins whose migrations have run here, apart from those given. */
    public List<String> pluginsBesides(List<String> known) {
        try {
            if (!exists()) {
                return List.of();
            }
            try (Connection connection = connect()) {
                return OwnerTable.tables(connection, HISTORY + "%").stream()
                        .map(table -> table.substring(HISTORY.length())
                                .replaceFirst("__2$", "")
                                .replace('_', '-'))
                        .filter(plugin -> !plugin.startsWith("nexq-") && !known.contains(plugin))
                        .distinct()
                        .toList();
            }
        } catch (SQLException e) {
            throw StoreErrors.of("The store cannot be reached", e);
        }
    }

    /** The games that have a SQLite file beside this one, or a PostgreSQL schema. */
    public List<String> games() throws SQLException, IOException {
        List<String> places = new ArrayList<>();
        String pattern;
        if (store.dialect() == SqlDialect.POSTGRESQL) {
            pattern = Pattern.quote(((Postgres) store.database()).schemaPrefix) + "(.+)";
            try (Connection connection = connect();
                    ResultSet schemas = connection.getMetaData().getSchemas()) {
                while (schemas.next()) {
                    places.add(schemas.getString("TABLE_SCHEM"));
                }
            }
        } else {
            String[] name = file().toFile().getName().split("(?=\\.[^.]*$)", -1);
            pattern = Pattern.quote(name[0]) + "-([a-z0-9_-]+)"
                    + (name.length > 1 ? Pattern.quote(name[1]) : "(?<!-wal|-shm)");
            try (Stream<Path> files = Files.list(file().toAbsolutePath().getParent())) {
                files.forEach(each -> places.add(each.toFile().getName()));
            }
        }
        return places.stream()
                .map(Pattern.compile(pattern)::matcher)
                .filter(Matcher::matches)
                .map(match -> match.group(1))
                .sorted()
                .toList();
    }

    /** Names the server that is using this store now, if one is. It changes nothing. */
    public Optional<String> activeOwner() throws SQLException {
        try (Database.Session session = store.dialect() == SqlDialect.SQLITE
                ? new SqliteSession(connect(), new SqliteFiles(file().toAbsolutePath()).owner())
                : store.database().session()) {
            Owner last = OwnerTable.tables(session.connection(), "nexq_owner").isEmpty()
                    ? null
                    : OwnerTable.read(session.connection());
            return last != null && session.isHeld(last.key()) ? Optional.of(last.name()) : Optional.empty();
        }
    }

    /** Runs a plugin's steps inside a connection's transaction. */
    public void migrate(Connection connection, String plugin, List<Migration> steps) {
        new Migrator(plugin, steps, store.dialect(), false).migrateWithin(connection);
    }

    /** Makes a new SQLite file, for {@link #replaceWith}. Nothing is synced until then, and a failure spoils it. */
    public static Connection createScratchFile(Path file) throws SQLException, IOException {
        SqliteLibrary.load();
        Files.createFile(file, SqliteFiles.PRIVATE);
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.OFF);
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setCacheSize(-64 * 1024);
        config.setGetGeneratedKeys(false);
        return config.createConnection("jdbc:sqlite:" + file.toUri());
    }

    /**
     * Puts another file in the place of this SQLite store. A log that a crash has left would be replayed over it, so
     * that goes first.
     */
    public void replaceWith(Path replacement) throws IOException {
        try (FileChannel channel = FileChannel.open(replacement, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        SqliteFiles files = new SqliteFiles(Files.exists(file()) ? file().toRealPath() : file());
        Files.deleteIfExists(files.log());
        Files.deleteIfExists(files.index());
        Files.move(replacement, files.database(), StandardCopyOption.ATOMIC_MOVE);
        FileTrees.syncDirectoryOf(files.database());
    }
}
