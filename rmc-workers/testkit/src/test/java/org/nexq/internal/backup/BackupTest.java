package org.nexq.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.api.store.SqlDialect;
import org.nexq.internal.config.Config;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.StoreAccess;
import org.nexq.internal.store.Transaction;
import org.nexq.testsupport.TemporaryPostgres;

/** A user's plugin, with every kind of value and rule that a table can have. */
class BackupTest {
    private static final String TABLES = """
            CREATE TABLE a_children (parent BIGINT NOT NULL REFERENCES %s, CamelCase TEXT);
            CREATE TABLE counts (parents INTEGER NOT NULL);
            INSERT INTO counts VALUES (0);
            """.formatted("parents ON DELETE CASCADE");
    private static final String PARENTS =
            "CREATE TABLE parents (id ${id}, name TEXT, data BYTEA, ratio DOUBLE PRECISION, flag BOOLEAN);\n";
    private static final Migration FIRST = Migration.of(
            1,
            PARENTS + TABLES
                    + "CREATE TRIGGER counting AFTER INSERT ON parents BEGIN UPDATE counts SET parents = parents + 1; END;",
            PARENTS + TABLES + """
                    CREATE FUNCTION count_one() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE counts SET parents = parents + 1; RETURN NEW; END $$;
                    CREATE TRIGGER counting AFTER INSERT ON parents FOR EACH ROW EXECUTE FUNCTION count_one();
                    """);
    private static final Migration SECOND =
            Migration.of(2, "ALTER TABLE parents ADD COLUMN added INTEGER NOT NULL DEFAULT 5");
    private static final List<String> GAMES = List.of("default", "red");

    @TempDir
    Path directory;

    private final List<String> notes = new ArrayList<>();
    private int stores;

    private String newUrl(SqlDialect dialect) {
        return dialect == SqlDialect.SQLITE
                ? "jdbc:sqlite:" + directory.resolve("store" + ++stores + ".db")
                : TemporaryPostgres.shared().newDatabase();
    }

    private Store open(String url) {
        return new Store(url, directory, 2, Duration.ofSeconds(30));
    }

    private <T> T in(String url, String game, Function<Sql, T> work, Migration... steps) {
        try (Store store = open(url)) {
            Store part = GAMES.stream().map(store::of).toList().get(GAMES.indexOf(game));
            part.migrate("my-plugin", List.of(steps));
            try (Transaction sql = part.transaction()) {
                T result = work.apply(sql);
                sql.commit();
                return result;
            }
        }
    }

    private String filled(SqlDialect dialect, Migration... steps) {
        String url = newUrl(dialect);
        for (String game : GAMES) {
            in(
                    url,
                    game,
                    sql -> {
                        sql.batch(
                                "INSERT INTO parents (name, data, ratio, flag) VALUES (?, ?, ?, ?)",
                                List.of(
                                        Arrays.asList(
                                                game + " \"a\",\r\n\\.\n\\N \uD83D\uDE00",
                                                new byte[] {0, -1, '\\'},
                                                0.1,
                                                true),
                                        Arrays.asList("", new byte[0], Double.NEGATIVE_INFINITY, false),
                                        Arrays.asList(null, null, null, null),
                                        Arrays.asList("deleted", null, null, null)));
                        sql.update("INSERT INTO a_children VALUES (1, 'x'), (4, 'y')");
                        return sql.update("DELETE FROM parents WHERE id = 4");
                    },
                    steps);
        }
        return url;
    }

    private List<String> contents(String url) {
        return GAMES.stream()
                .map(game -> in(
                        url,
                        game,
                        sql -> sql.query(
                                        "SELECT * FROM parents LEFT JOIN a_children ON parent = id, counts ORDER BY id")
                                .list(row -> Arrays.deepToString(new Object[] {
                                    row.getLong("id"),
                                    row.get("name", String.class),
                                    row.get("data", byte[].class),
                                    row.get("ratio", Double.class),
                                    row.get("flag", Boolean.class),
                                    row.get("camelcase", String.class),
                                    row.getInt("parents")
                                }))
                                .toString()))
                .toList();
    }

    private FileBackend files(String game) {
        return FileBackend.of(Config.of(), game, StateDirectory.at(directory));
    }

    private Path backUp(String url) {
        Path file = directory.resolve("backup.zip");
        try (Store store = open(url)) {
            Backup.write(store, new Backup.FileSource(this::files, notes::add), GAMES, file, "9.9.9");
        }
        return file;
    }

    private void restore(Path file, String url, boolean replaces, List<String> without, Migration... steps) {
        Map<String, List<Migration>> plugins = steps.length == 0 ? Map.of() : Map.of("my-plugin", List.of(steps));
        try (Store store = open(url)) {
            new Restore(
                            store,
                            this::files,
                            Map.of("default", plugins, "red", plugins),
                            null,
                            without,
                            replaces,
                            notes::add)
                    .from(file);
        }
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, SQLITE", "SQLITE, POSTGRESQL", "POSTGRESQL, SQLITE", "POSTGRESQL, POSTGRESQL"})
    void everyRowArrivesAndTheRulesAndLaterMigrationsWork(SqlDialect from, SqlDialect to) throws IOException {
        String source = filled(from, FIRST);
        String target = newUrl(to);
        Path file = backUp(source);
        restore(file, target, false, List.of(), FIRST, SECOND);

        assertThat(contents(target)).isEqualTo(contents(source));
        assertThat(Files.getPosixFilePermissions(file)).hasSize(2);
        assertThat(notes).isEmpty();
        List<Long> afterwards = in(
                target,
                "red",
                sql -> {
                    long id = sql.query("INSERT INTO parents (name) VALUES ('new') RETURNING id")
                            .one(long.class);
                    sql.update("DELETE FROM parents WHERE id = 1");
                    return List.of(
                            id,
                            sql.query("SELECT parents FROM counts").one(long.class),
                            sql.query("SELECT count(*) FROM a_children").one(long.class));
                },
                FIRST,
                SECOND);
        assertThat(afterwards)
                .as("an id that was never used, the trigger, and the foreign key")
                .containsExactly(5L, 5L, 0L);
    }

    @ParameterizedTest
    @EnumSource
    void aRefusedOrFailedRestoreChangesNothing(SqlDialect dialect) throws IOException {
        Path file = backUp(filled(dialect, FIRST, SECOND));
        String target = filled(dialect, FIRST);
        in(target, "red", sql -> sql.update("DELETE FROM parents WHERE id = 2"));
        List<String> before = contents(target);

        assertThatThrownBy(() -> restore(file, target, false, List.of(), FIRST, SECOND))
                .hasMessageContainingAll("holds data", "parents", "--yes");
        assertThatThrownBy(() -> restore(file, target, true, List.of(), FIRST))
                .hasMessageContainingAll("newer schema", "migration 2 of plugin my-plugin");
        assertThatThrownBy(() -> restore(file, target, true, List.of(), FIRST, Migration.of(2, "SELECT 1")))
                .hasMessageContaining("Migration 2 of plugin my-plugin is not");
        assertThatThrownBy(() -> restore(file, target, true, List.of()))
                .hasMessageContaining("--without-plugin my-plugin");

        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[new String(whole, StandardCharsets.ISO_8859_1).indexOf("red/parents.jsonl") + 40] ^= 1;
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, whole.length - 30), new byte[0])) {
            Files.write(file, damaged);
            assertThatThrownBy(() -> restore(file, target, true, List.of(), FIRST, SECOND))
                    .hasMessageContaining("is damaged");
        }

        // The last table of the last game turns out not to fit.
        String odd = filled(dialect, FIRST);
        in(odd, "red", sql -> sql.update("ALTER TABLE parents ADD COLUMN by_hand TEXT"));
        assertThatThrownBy(() -> restore(backUp(odd), target, true, List.of(), FIRST))
                .hasMessageContaining("by_hand");
        assertThat(contents(target)).isEqualTo(before);

        restore(backUp(filled(dialect, FIRST)), target, true, List.of(), FIRST);
        assertThat(contents(target)).isEqualTo(contents(odd));
    }

    @ParameterizedTest
    @EnumSource
    void theTablesOfAPluginThatIsGoneKeepTheirRows(SqlDialect to) {
        String source = filled(SqlDialect.POSTGRESQL, FIRST);
        String target = newUrl(to);
        restore(backUp(source), target, false, List.of("my-plugin"));
        assertThat(contents(target)).isEqualTo(contents(source));
        assertThat(notes).hasSize(6);
    }

    @Test
    void aBackupReplacesOnlyAnotherBackup() throws IOException {
        String source = filled(SqlDialect.SQLITE, FIRST);
        Files.writeString(directory.resolve("backup.zip"), "precious");
        assertThatThrownBy(() -> backUp(source)).hasMessageContaining("is no NexQ backup");
        assertThat(directory.resolve("backup.zip")).hasContent("precious");

        try (var zip = new ZipOutputStream(Files.newOutputStream(directory.resolve("backup.zip")))) {
            zip.putNextEntry(new ZipEntry("manifest.json"));
            zip.write("{}".getBytes(StandardCharsets.UTF_8));
        }
        assertThatThrownBy(() -> backUp(source)).hasMessageContaining("is no NexQ backup");
    }

    @Test
    void otherPeoplesObjectsGoOnlyWithYesAndOnlyInTheStoresSchema() {
        Path file = backUp(filled(SqlDialect.SQLITE, FIRST));
        String target = newUrl(SqlDialect.POSTGRESQL);
        in(
                target,
                "default",
                sql -> sql.update(
                        "CREATE TABLE theirs (n INT); CREATE SCHEMA keep; CREATE VIEW keep.v AS TABLE theirs"));

        assertThatThrownBy(() -> restore(file, target, true, List.of(), FIRST))
                .hasMessageContainingAll("view keep.v", "outside its schema");
        in(target, "default", sql -> sql.update("DROP VIEW keep.v"));
        assertThatThrownBy(() -> restore(file, target, false, List.of(), FIRST))
                .hasMessageContainingAll("table public.theirs", "--yes");
        restore(file, target, true, List.of(), FIRST);
        try (Store store = open(target)) {
            assertThat(store.hasTable("theirs")).isFalse();
        }
    }

    @ParameterizedTest
    @EnumSource
    void theStoreNamesTheGamesAndPluginsThatItHasTablesOf(SqlDialect dialect) throws SQLException, IOException {
        try (Store store = open(filled(dialect, FIRST))) {
            assertThat(new StoreAccess(store).games()).containsExactly("red");
            StoreAccess red = new StoreAccess(store.of("red"));
            assertThat(red.pluginsBesides(List.of("ranking"))).containsExactly("my-plugin");
            assertThat(red.pluginsBesides(List.of("my-plugin"))).isEmpty();
        }
    }

    @Test
    void aGameThatTheConfigLacksIsNamed() {
        Path file = backUp(filled(SqlDialect.SQLITE, FIRST));
        try (Store store = open(newUrl(SqlDialect.SQLITE))) {
            var restore = new Restore(
                    store,
                    this::files,
                    Map.of("red", Map.of("my-plugin", List.of(FIRST))),
                    null,
                    List.of(),
                    false,
                    notes::add);
            assertThatThrownBy(() -> restore.from(file)).hasMessageContaining("name that game default");
        }
    }

    @Test
    void theCleanUpFindsAnEmbeddedFileThatCameFromS3() throws IOException {
        String name = "0123456789abcdef".repeat(2);
        try (FileBackend files = FileBackend.of(Config.of(), "default", StateDirectory.at(directory))) {
            files.put(name + ".0123abcd", new byte[1]);
            assertThat(files.list(name)).containsExactly(name + ".0123abcd");
        }
    }
}
