package org.nexq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.nexq.api.store.StoreException;
import org.nexq.internal.postgres.TemporaryPostgres;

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

    private static void assertUnavailable(ThrowingCallable work) {
        assertThatThrownBy(work)
                .isInstanceOfSatisfying(
                        StoreException.class, e -> assertThat(e.isUnavailable()).isTrue());
    }
}
