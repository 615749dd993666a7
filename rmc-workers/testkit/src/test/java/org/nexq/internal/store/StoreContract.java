package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.model.DateTime;

/** What holds on either database. */
abstract class StoreContract {
    static final Migration NOTES = Migration.of(1, "CREATE TABLE notes (id ${id}, text TEXT UNIQUE)");

    record Note(long id, String text) {}

    record Rest(
            byte[] data,
            SqlDialect kind,
            Instant at,
            DateTime time,
            @Nullable Long nothing) {}

    record Everything(long big, int small, double real, boolean flag, String text, Rest rest) {}

    @TempDir
    Path directory;

    String url;
    Store store;

    abstract String newDatabase();

    abstract boolean waitsForALock(Contender contender) throws IOException;

    @BeforeEach
    void open() {
        url = newDatabase();
        store = another(Duration.ofSeconds(30));
        store.migrate("notes", List.of(NOTES));
    }

    @AfterEach
    void close() {
        store.close();
    }

    Store another(Duration timeout) {
        return new Store(url, directory.resolve("unused"), 4, timeout);
    }

    void commit(Consumer<Sql> work) {
        try (Transaction transaction = store.transaction()) {
            work.accept(transaction);
            transaction.commit();
        }
    }

    void add(String... texts) {
        commit(sql -> sql.batch(
                "INSERT INTO notes (text) VALUES (?)",
                Arrays.stream(texts).map(List::of).toList()));
    }

    List<String> texts() {
        try (Transaction transaction = store.transaction()) {
            return texts(transaction.readOnly());
        }
    }

    static List<String> texts(Sql sql) {
        return sql.query("SELECT text FROM notes ORDER BY id").list(String.class);
    }

    @Test
    void writingFromAReadOnlyQuerysMapperIsRefusedAndDoesNotCutItsRowsShort() {
        add("a", "b");

        assertThatThrownBy(() -> commit(sql ->
                        sql.readOnly().query("SELECT text FROM notes").list(row -> sql.update("DELETE FROM notes"))))
                .hasMessageContaining("collect the rows first");
    }

    @Test
    void aSavepointThatIsKeptIsReleased() {
        try (Transaction transaction = store.transaction()) {
            transaction.update("INSERT INTO notes (text) VALUES ('a')");
            Transaction.Savepoint savepoint = transaction.savepoint();
            savepoint.keep().run();

            assertThatThrownBy(savepoint.undo()::run).hasMessageContaining("nexq_1");
        }
    }

    @Test
    void aStatementRunsAgainWithinItselfAfterAFailureAndAfterManyOthers() {
        String after = "SELECT id, text FROM notes WHERE id > ? ORDER BY id";
        String insert = "INSERT INTO notes (text) VALUES (?)";
        commit(sql -> sql.update(insert, "a"));
        assertThatThrownBy(() -> commit(sql -> sql.update(insert, "a"))).isInstanceOf(StoreException.class);
        commit(sql -> {
            sql.update(insert, "b");
            for (int round = 0; round < 2; round++) {
                assertThat(sql.query(after, 0).first(Note.class))
                        .map(Note::text)
                        .contains("a");
                assertThat(sql.query(after, 0)
                                .list(row -> row.getString("text")
                                        + sql.query(after, row.getLong("id"))
                                                .list(Note.class)
                                                .size()))
                        .containsExactly("a1", "b0");
                for (int other = 0; other < 300; other++) {
                    assertThat(sql.query("SELECT " + other).one(Integer.class)).isEqualTo(other);
                }
            }
        });
    }

    @Test
    void everyTypeComesBackAsItWentIn() {
        Rest rest = new Rest(new byte[] {0, -1}, SqlDialect.SQLITE, Instant.ofEpochMilli(1234), new DateTime(99), null);
        Everything row = new Everything(-1, -2, 0.1, true, "'); DROP TABLE notes; -- 日本語 \uD83E\uDD91", rest);
        commit(sql -> {
            sql.update("CREATE TABLE t (a BIGINT, b INTEGER, c DOUBLE PRECISION, d BOOLEAN, e TEXT, f BYTEA, g TEXT,"
                    + " h BIGINT, i BIGINT, j BIGINT)");
            sql.update(
                    "INSERT INTO t (a, b, c, d, e, f) VALUES (?, ?, ?, ?, ?, ?)",
                    -1L,
                    -2,
                    0.1,
                    true,
                    row.text(),
                    rest.data());
            sql.update("UPDATE t SET g = ?, h = ?, i = ?, j = ?", rest.kind(), rest.at(), rest.time(), null);

            assertThat(sql.query("SELECT * FROM t").one(Everything.class))
                    .usingRecursiveComparison()
                    .isEqualTo(row);
            assertThat(sql.query("SELECT * FROM t").first(r -> r.getLong("a") + r.getString("g")))
                    .contains("-1SQLITE");
            assertThat(sql.query("SELECT j FROM t").first(Long.class)).isEmpty();

            sql.update("UPDATE t SET f = ?", new byte[0]);
            assertThat(sql.query("SELECT f FROM t").one(byte[].class)).isEmpty();
        });
    }

    @Test
    void aNulInTextIsReplacedRatherThanCuttingItShort() {
        add("a\0b");
        assertThat(texts()).containsExactly("a\uFFFDb");
    }

    @Test
    void aCollectionStandsForAListEvenWhenEmpty() {
        add("a", "b", "?");
        commit(sql -> {
            String select = "SELECT id FROM notes /* ? */ WHERE text <> '?' AND id > ? AND id ";
            assertThat(sql.query(select + "IN (?) AND id < ?", 0, List.of(2L, 3L), 9)
                            .list(long.class))
                    .containsExactly(2L);
            assertThat(sql.query(select + "IN (?)", 0, Set.of()).list(long.class))
                    .isEmpty();
            assertThat(sql.query(select + "not in ( ? )", 0, Set.of()).list(long.class))
                    .containsExactlyInAnyOrder(1L, 2L);
        });
    }

    @Test
    void theLongestListAndNaNAreTheSameOnBothDatabases() {
        add("a");
        String count = "SELECT count(*) FROM notes WHERE id IN (?)";
        List<Integer> ids = IntStream.range(0, 65_536).boxed().toList();

        commit(sql -> assertThat(sql.query(count, ids.subList(1, ids.size())).one(int.class))
                .isOne());
        assertFails("takes up to 65535", sql -> sql.query(count, ids).one(int.class));
        assertFails("is NaN", sql -> sql.query("SELECT ?", Double.NaN).exists());
        assertFails("is NaN", sql -> sql.batch("DELETE FROM notes WHERE id = ?", List.of(List.of(Float.NaN))));
        commit(sql -> assertThat(sql.query("SELECT ?", Double.NEGATIVE_INFINITY).one(double.class))
                .isNegative()
                .isInfinite());
    }

    @Test
    void theHistoryTellsWhatHasRunAndWhatWill() {
        long sinceNs = System.nanoTime();
        Migration second = Migration.of(2, "DELETE FROM notes");
        Map<String, List<Migration>> steps = Map.of("notes", List.of(NOTES, second), "new", List.of(NOTES));
        assertThat(store.pendingMigrations(steps))
                .containsExactlyInAnyOrder("migration 2 of plugin notes", "migration 1 of plugin new");

        store.migrate("notes", List.of(NOTES, second));

        assertThat(store.recentMigrations(steps, sinceNs)).containsExactly("migration 2 of plugin notes");
        assertThatThrownBy(() -> store.pendingMigrations(Map.of("notes", List.of(NOTES, Migration.of(2, "SELECT 1")))))
                .hasMessageStartingWith("Migration 2 of plugin notes does not match");
    }

    @Test
    void anIdIsNeverReused() {
        add("a");
        commit(sql -> {
            assertThat(sql.update("DELETE FROM notes")).isOne();
            assertThat(sql.query("INSERT INTO notes (text) VALUES ('b') RETURNING *")
                            .one(Note.class))
                    .isEqualTo(new Note(2, "b"));
        });
    }

    @Test
    void mistakesAreNamed() {
        add("a", "b");
        assertFails("takes 2", sql -> sql.query("SELECT id FROM notes").list(Note.class));
        assertFails("Note.id", sql -> sql.query("SELECT NULL, text FROM notes").list(Note.class));
        assertFails(
                "more than one row", sql -> sql.query("SELECT id FROM notes").one(long.class));
        assertFails("does not fit an int", sql -> sql.query("SELECT 4294967295").one(int.class));
        assertFails("java.lang.Object", sql -> sql.update("DELETE FROM notes WHERE id = ?", new Object()));
        assertFails("WHERE id = ?", sql -> sql.update("DELETE FROM notes WHERE id = ?"));
        assertFails("nowhere", sql -> sql.query("SELECT * FROM nowhere").exists());
    }

    private void assertFails(String words, Consumer<Sql> work) {
        assertThatThrownBy(() -> commit(work))
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.isUnavailable()).isFalse());
    }

    @Test
    void whatIsNotCommittedIsUndone() {
        try (Transaction transaction = store.transaction()) {
            transaction.update("INSERT INTO notes (text) VALUES ('a')");
            assertThat(texts(transaction.readOnly())).containsExactly("a");
            assertThat(texts()).isEmpty();
        }
        assertThat(texts()).isEmpty();
    }

    @Test
    void aSwallowedFailureStillPreventsTheCommit() {
        assertFails("spoiled", sql -> {
            sql.update("INSERT INTO notes (text) VALUES ('a')");
            assertThatThrownBy(() -> sql.update("INSERT INTO notes (text) VALUES ('a')"))
                    .isInstanceOf(StoreException.class);
        });
        assertThat(texts()).isEmpty();
    }

    @Test
    void aReaderKeepsItsSnapshotAndMayGoOnToWrite() {
        commit(sql -> {
            assertThat(texts(sql.readOnly())).isEmpty();
            add("theirs");
            assertThat(texts(sql.readOnly())).isEmpty();
            sql.update("INSERT INTO notes (text) VALUES ('mine')");
        });
        assertThat(texts()).containsExactly("theirs", "mine");
    }

    @Test
    void aReaderCannotWrite() {
        assertFails(
                "only",
                sql -> sql.readOnly().query("DELETE FROM notes RETURNING id").exists());
    }

    @Test
    void aTransactionCannotBeKeptForLater() {
        List<Sql> kept = new ArrayList<>();
        commit(kept::add);
        assertThatIllegalStateException().isThrownBy(() -> texts(kept.get(0)));
    }

    @Test
    void aWaitForALockEndsAtTheTimeoutAndHarmsNothing() {
        try (Store impatient = another(Duration.ofMillis(500))) {
            impatient.migrate("notes", List.of(NOTES));
            // The pool's first connection may take longer than this timeout.
            await().atMost(Duration.ofSeconds(60))
                    .ignoreException(StoreException.class)
                    .untilAsserted(() -> lock(impatient));
            commit(sql -> {
                sql.lock("name");
                CompletableFuture<Void> waiting = CompletableFuture.runAsync(() -> lock(impatient));
                assertThatThrownBy(waiting::join)
                        .cause()
                        .hasMessageFindingMatch("statement timeout|has been writing for")
                        .isInstanceOfSatisfying(
                                StoreException.class,
                                e -> assertThat(e.isUnavailable()).isTrue());
            });
            lock(impatient);
        }
    }

    private static void lock(Store store) {
        try (Transaction transaction = store.transaction()) {
            transaction.lock("name");
        }
    }

    @Test
    void laterMigrationsRunOnceAndTheOlderPluginStillStarts() {
        Migration second =
                Migration.of(2, "INSERT INTO notes (text) VALUES ('a;'); INSERT INTO notes (text) VALUES ('b')");
        store.migrate("notes", List.of(second, NOTES));
        store.migrate("notes", List.of(NOTES, second));
        store.migrate("notes", List.of(NOTES));
        assertThat(texts()).containsExactly("a;", "b");
    }

    @Test
    void aBrokenMigrationLeavesNothingAndCanBeMended() {
        String start = "INSERT INTO notes (text) VALUES ('a');";
        assertThatThrownBy(() -> store.migrate("notes", List.of(NOTES, Migration.of(2, start + "DROP TABLE nowhere"))))
                .hasMessageStartingWith("Cannot run migration 2 of plugin notes: ")
                .hasMessageContaining("nowhere")
                .hasMessageNotContaining("\n");
        store.migrate("notes", List.of(NOTES, Migration.of(2, start)));
        assertThat(texts()).containsExactly("a");
    }

    @Test
    void anEditedMigrationIsRefused() {
        assertThatThrownBy(() -> store.migrate("notes", List.of(Migration.of(1, "CREATE TABLE other (id ${id})"))))
                .hasMessageStartingWith("Migration 1 of plugin notes does not match");
    }

    @Test
    void aJobIsClaimedOncePerPeriod() {
        Duration century = Duration.ofDays(36500);
        try (Store other = another(Duration.ofSeconds(30))) {
            List<Boolean> claims = IntStream.range(0, 8)
                    .parallel()
                    .mapToObj(i -> (i % 2 == 0 ? store : other).claim("sweep", century))
                    .toList();
            assertThat(claims).containsOnlyOnce(true);
            assertThat(other.claim("another", century)).isTrue();

            commit(sql -> sql.update("UPDATE nexq_jobs SET claimed_ms = claimed_ms - 60000"));
            assertThat(other.claim("sweep", Duration.ofMinutes(1))).isTrue();
        }
    }

    @Test
    void processesThatStartTogetherMigrateOnceAndLoseNoUpdate() throws IOException {
        url = newDatabase();
        List<Contender> contenders = List.of(new Contender(url), new Contender(url));
        try (Store own = another(Duration.ofSeconds(30))) {
            contenders.forEach(contender -> contender.tell("count"));
            contenders.forEach(contender -> contender.expect("counted"));

            // The first dies in the middle of a transaction that the second is waiting for.
            contenders.get(0).tell("hold");
            contenders.get(0).expect("holding");
            contenders.get(1).tell("count");
            await().atMost(Duration.ofSeconds(20)).until(() -> waitsForALock(contenders.get(1)));
            contenders.get(0).close();
            contenders.get(1).expect("counted");

            try (Transaction transaction = own.transaction()) {
                assertThat(transaction.query("SELECT n FROM counter").list(int.class))
                        .containsExactly(3 * Contender.COUNTS);
            }
        } finally {
            contenders.forEach(Contender::close);
        }
    }
}
