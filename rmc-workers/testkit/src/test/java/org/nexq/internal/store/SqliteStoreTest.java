package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.nexq.api.store.Migration;
import org.nexq.api.store.StoreException;

class SqliteStoreTest extends StoreContract {
    private int databases;

    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + directory.resolve("store" + ++databases + ".db");
    }

    @Test
    void aPluginsContextClassLoaderDoesNotSendTheLibrariesLogsAstray() throws Exception {
        Logger flyway = Logger.getLogger("org.flywaydb");
        ByteArrayOutputStream astray = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(astray, new SimpleFormatter());
        flyway.addHandler(handler);
        try (Store fresh = new Store(null, directory.resolve("jobs.db"), 1, Duration.ofSeconds(30))) {
            FutureTask<Boolean> claim = new FutureTask<>(() -> fresh.claim("job", Duration.ofHours(1)));
            Thread job = new Thread(claim);
            job.setContextClassLoader(ClassLoader.getPlatformClassLoader());
            job.start();

            assertThat(claim.get()).isTrue();
            handler.flush();
            assertThat(astray.toString(StandardCharsets.UTF_8)).doesNotContain("flywaydb");
        } finally {
            flyway.removeHandler(handler);
        }
    }

    @Test
    void theDefaultFileAppearsOnlyWhenUsedWhateverItsPath() throws IOException {
        Path state = Files.createDirectory(directory.resolve("odd ?#%20 name"));
        try (Store unused = new Store(null, state.resolve("store.db"), 1, Duration.ofSeconds(30))) {
            unused.migrate("stateless", List.of());
            unused.transaction().commit();
            assertThat(state).isEmptyDirectory();

            unused.migrate("notes", List.of(NOTES));
            assertThat(state.resolve("store.db")).isNotEmptyFile();
        }
    }

    @Test
    void rebuildingATableKeepsItsChildrenAndAMigrationCannotOrphanThem() {
        Migration tags = Migration.of(2, """
                CREATE TABLE tags (note BIGINT REFERENCES notes (id) ON DELETE CASCADE);
                INSERT INTO notes (text) VALUES ('a');
                INSERT INTO tags VALUES (1);
                """);
        Migration rebuild = Migration.of(3, """
                CREATE TABLE rebuilt (id ${id}, text TEXT NOT NULL);
                INSERT INTO rebuilt SELECT * FROM notes;
                DROP TABLE notes;
                ALTER TABLE rebuilt RENAME TO notes;
                """);
        store.migrate("notes", List.of(NOTES, tags, rebuild));
        commit(sql ->
                assertThat(sql.query("SELECT note FROM tags").list(long.class)).containsExactly(1L));

        assertThatThrownBy(() ->
                        store.migrate("notes", List.of(NOTES, tags, rebuild, Migration.of(4, "DELETE FROM notes"))))
                .hasMessageStartingWith("Cannot run migration 4 of plugin notes: it leaves rows of tags");
        assertThat(texts()).containsExactly("a");

        store.migrate("notes", List.of(NOTES, tags, rebuild, Migration.of(4, "SELECT 1")));
        commit(sql -> {
            sql.update("DELETE FROM notes");
            assertThat(sql.query("SELECT note FROM tags").exists()).isFalse();
        });
    }

    @Test
    void itsFilesAreForItsOwnerAloneEvenIfTheyWereNot() throws IOException {
        add("a");
        List<Path> files = Stream.of("", "-wal", "-shm", "-turn")
                .map(suffix -> directory.resolve("store1.db" + suffix))
                .toList();
        for (Path file : files) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        }

        try (Store next = another(Duration.ofSeconds(30))) {
            next.migrate("notes", List.of(NOTES));
        }

        for (Path file : files) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void aSecondWriterOnOneThreadFailsRatherThanDeadlocks() {
        commit(sql -> {
            sql.lock("outer");
            assertThatThrownBy(() -> add("inner")).hasMessageContaining("already in a transaction");
        });
    }

    @Test
    void anInterruptEndsAnEndlessStatement() {
        String endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
        try {
            assertThatThrownBy(() -> commit(sql -> {
                        sql.update("INSERT INTO notes (text) VALUES ('undone')");
                        Thread.currentThread().interrupt();
                        sql.query(endless).exists();
                    }))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("interrupted");
        } finally {
            Thread.interrupted();
        }
        add("next");
        assertThat(texts()).containsExactly("next");
    }

    @Test
    void aDatabaseInMemoryIsRefusedSinceWorkersCouldNotShareIt() {
        url = "jdbc:sqlite::memory:";
        try (Store memory = another(Duration.ofSeconds(30))) {
            assertThatThrownBy(() -> memory.migrate("notes", List.of(NOTES))).hasMessageContaining("must name a file");
        }
    }

    @Override
    boolean waitsForALock(Contender contender) throws IOException {
        assumeTrue(OS.LINUX.isCurrentOs(), "reads /proc/locks");
        return WriterTurnTest.waitsForATurn(contender.pid());
    }
}
