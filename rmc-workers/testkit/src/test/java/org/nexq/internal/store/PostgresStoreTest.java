package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.nexq.api.store.Migration;
import org.nexq.api.store.StoreException;
import org.nexq.testsupport.TemporaryPostgres;

class PostgresStoreTest extends StoreContract {
    @Override
    String newDatabase() {
        return TemporaryPostgres.shared().newDatabase();
    }

    @Test
    void anOutageFailsCallsWithoutWaitingForTheirDeadlineAndHealsItself() {
        try (TemporaryPostgres postgres = TemporaryPostgres.start()) {
            store.close();
            url = postgres.newDatabase();
            store = another(Duration.ofHours(1));
            store.migrate("notes", List.of(NOTES));
            add("confirmed");
            Transaction cutOff = store.transaction();
            cutOff.lock("group");
            cutOff.update("INSERT INTO notes (text) VALUES ('unconfirmed')");

            postgres.stop();
            assertUnavailable(cutOff::commit);
            for (int i = 0; i < 5; i++) {
                assertUnavailable(() -> add("refused"));
            }

            postgres.restart();
            await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(() -> !texts().isEmpty());
            commit(sql -> sql.lock("group"));
            assertThat(texts()).containsExactly("confirmed");
        }
    }

    @Test
    void aMissingDatabaseIsOneSentenceWithoutThePassword() {
        url = url.replace("/test", "/missing") + "&password=hunter2";
        try (Store missing = another(Duration.ofSeconds(30))) {
            assertThatThrownBy(() -> missing.migrate("notes", List.of(NOTES)))
                    .hasMessageContaining("does not exist")
                    .hasMessageNotContaining("hunter2")
                    .hasMessageNotContaining("\n");
        }
    }

    @Test
    void aFailureThatIsCaughtOnTheConnectionFailsTheCommit() {
        assertThatThrownBy(() -> commit(sql -> {
                    sql.update("INSERT INTO notes (text) VALUES ('a')");
                    assertThatThrownBy(() ->
                                    sql.connection().createStatement().execute("INSERT INTO notes (text) VALUES ('a')"))
                            .hasMessageContaining("duplicate key");
                }))
                .hasMessageContaining("spoiled the transaction");
    }

    @Test
    void aDatabaseThatTurnsReadOnlyIsUnavailableAndGetsNewConnections() {
        // New connections are read-only no longer, as when a name has moved to the new primary.
        commit(sql -> sql.update("SET default_transaction_read_only = on"));

        assertUnavailable(() -> add("refused"));

        add("accepted");
        assertThat(texts()).containsExactly("accepted");
    }

    @Test
    void commitsWaitForTheDiskUnlessTheUrlSaysOtherwise() {
        commit(sql -> sql.update("ALTER DATABASE " + databaseName() + " SET synchronous_commit = off"));
        assertThat(setting("synchronous_commit")).isEqualTo("on");

        url += "&options=-c%20synchronous_commit=off";
        assertThat(setting("synchronous_commit")).isEqualTo("off");
        assertThat(setting("statement_timeout")).isEqualTo("30s");
    }

    @Test
    @Timeout(60)
    void anIndexBuiltConcurrentlyIsRefusedAtOnceAndCanBeMended() {
        assertThatThrownBy(() -> store.migrate(
                        "notes", List.of(NOTES, Migration.of(2, "CREATE INDEX CONCURRENTLY by_text ON notes (text)"))))
                .hasMessageContainingAll("migration 2 of plugin notes", "cannot run inside a transaction");

        store.migrate("notes", List.of(NOTES, Migration.of(2, "CREATE INDEX by_text ON notes (text)")));
    }

    @Test
    void aSlowLoginWorks() {
        url += "&options=-c%20post_auth_delay=2";
        try (Store slow = another(Duration.ofSeconds(30));
                Transaction transaction = slow.transaction()) {
            assertThat(transaction
                            .query("SELECT current_setting('post_auth_delay')")
                            .one(String.class))
                    .isEqualTo("2s");
        }
    }

    @Test
    void aClustersNodesShareAStoreThatRefusesASingleServer() {
        try (Store a = watched(Owner.cluster("a"));
                Store b = watched(Owner.cluster("b"));
                Store single = watched(Owner.server(directory))) {
            a.migrate("notes", List.of(NOTES));
            b.migrate("notes", List.of(NOTES));

            assertThatThrownBy(() -> single.migrate("notes", List.of(NOTES)))
                    .hasMessageContaining("in use by the cluster of the node b");
        }
    }

    @Test
    void theWatchReportsADatabaseThatHasTurnedReadOnlyUntilItIsWritableAgain() {
        String alter = "ALTER DATABASE " + databaseName() + " SET default_transaction_read_only = ";
        try (Store watched = watched(Owner.server(directory))) {
            watched.migrate("notes", List.of(NOTES));
            commit(sql -> sql.update(alter + "on"));
            commit(sql -> sql.query("SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'"
                            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                    .list(boolean.class));
            await().atMost(Duration.ofSeconds(60)).until(() -> "the database is read-only".equals(watched.outage()));

            commit(sql -> {
                sql.update("SET TRANSACTION READ WRITE");
                sql.update(alter + "off");
            });
            await().atMost(Duration.ofSeconds(60)).until(() -> watched.outage() == null);
        }
    }

    private Store watched(Owner owner) {
        Store watched = another(Duration.ofSeconds(30));
        watched.watch(owner, () -> {});
        return watched;
    }

    private String databaseName() {
        return url.replaceAll(".*/|\\?.*", "");
    }

    private String setting(String name) {
        try (Store fresh = another(Duration.ofSeconds(30));
                Transaction transaction = fresh.transaction()) {
            return transaction.query("SELECT current_setting(?)", name).one(String.class);
        }
    }

    private static void assertUnavailable(ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.isUnavailable()).isTrue());
    }

    @Override
    boolean waitsForALock(Contender contender) {
        try (Transaction transaction = store.transaction()) {
            return transaction
                            .query("SELECT count(*) FROM pg_locks WHERE NOT granted")
                            .one(int.class)
                    > 0;
        }
    }
}
