package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Test;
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
}
