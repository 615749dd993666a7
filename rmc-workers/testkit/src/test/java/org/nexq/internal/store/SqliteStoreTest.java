package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.nexq.api.store.StoreException;

class SqliteStoreTest extends StoreContract {
    private int databases;

    @Override
    String newDatabase() {
        return "jdbc:sqlite:" + directory.resolve("store" + ++databases + ".db");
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
