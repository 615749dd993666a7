package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nexq.client.NexClient;
import org.nexq.model.NexReader;
import org.nexq.model.NotificationEvent;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;
import org.nexq.system.shares.LobbyCalls;

@Execution(ExecutionMode.CONCURRENT)
class LobbyCommitTest {
    private static final int OWNER_CHANGED = 4000;

    @Test
    void aGuestHearsOfItsOwnershipThoughTheWorkerDiesJustAfterTheCloseEventCommits() throws SQLException {
        try (RealServer server = Crowd.server()
                        .plugins("auth", "secure", "matchmaking")
                        .allowErrors("was ended by signal 9")
                        .start();
                Crowd crowd = new Crowd(server, 3);
                Connection operator = JournalRows.connect(server);
                Statement sql = operator.createStatement()) {
            NexClient guest = crowd.get(1);
            LobbyCalls.join(guest, LobbyCalls.create(crowd.get(0), 1));
            long worker = server.workerPids().get(0);

            // The close event waits for the store until the thread that would send its result has been stopped.
            sql.execute("BEGIN IMMEDIATE");
            crowd.get(0).close();
            // The history may be waiting for the store too.
            server.awaitStatus(
                    "the close event runs", status -> status.workers().get(0).busyThreads() >= 1);
            Attempt hold = Attempt.send(crowd.get(2), Witness.QUICK_HOLD, 0);
            Waiting.until(
                    "the lane's thread is held", () -> !Run.of(server, hold).isEmpty());
            sql.execute("ROLLBACK");
            Waiting.until(
                    "the close event has committed",
                    () -> JournalRows.select(server, "SELECT owner FROM matchmaking_sessions")
                            .equals(List.of(guest.pid())));
            assertThat(takeNotificationTypes(guest)).doesNotContain(OWNER_CHANGED);
            assertThat(Processes.kill(worker)).isTrue();

            Waiting.until(
                    "the commit is found",
                    () -> server.metrics().sum("nexq_unconfirmed_commits_total", "outcome", "committed") == 1);
            assertThat(Attempt.send(guest, Witness.QUICK, 0).outcome()).isEqualTo(Attempt.OK);
            assertThat(takeNotificationTypes(guest)).containsOnlyOnce(OWNER_CHANGED);
        }
    }

    private static List<Integer> takeNotificationTypes(NexClient client) {
        return client.drainPushes().stream()
                .map(push -> new NexReader(push.body(), client.encoding())
                        .value(NotificationEvent.class)
                        .type())
                .toList();
    }
}
