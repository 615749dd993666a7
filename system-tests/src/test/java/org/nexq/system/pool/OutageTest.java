package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.nexq.system.pool.Attempt.OK;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.nexq.client.NexClient;
import org.nexq.internal.lane.Lane;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;

/** The front and its worker run on their own here, so that nobody replaces what the test kills. */
@Execution(CONCURRENT)
class OutageTest {
    private static final Duration OUTAGE = Duration.ofSeconds(8);

    @Test
    void withEveryWorkerGoneClientsStayConnectedAndAreAnsweredAfterwards() throws InterruptedException {
        // Only pings keep these clients connected through the outage.
        try (RealServer server = Crowd.server()
                .set("prudp.ping-after=1s", "prudp.close-after=7s")
                .prepare()) {
            server.nexq("front");
            Command worker = startWorker(server);
            try (Crowd crowd = new Crowd(server, 20)) {
                worker.kill();
                server.awaitStatus(
                        "no worker is left", status -> status.workers().isEmpty());

                Thread.sleep(OUTAGE.toMillis());
                List<Attempt> attempts = crowd.clients.stream()
                        .map(client -> Attempt.send(client, Witness.SLEEP, 1))
                        .toList();

                assertThat(server.status().workers()).isEmpty();
                server.awaitStatus("the calls wait", status -> status.front().waiting() == attempts.size());
                startWorker(server);
                assertThat(Crowd.tally(attempts)).containsOnlyKeys(OK);
                assertThat(Run.all(server)).hasSameSizeAs(attempts);
                crowd.assertUndisturbed();
            }
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "reads /proc")
    void theLanesOfAKilledRunAreKeptAndNeverReplayed() throws IOException {
        try (RealServer server = Crowd.server().prepare()) {
            Command front = server.nexq("front");
            Command worker = startWorker(server);
            NexClient client = new Crowd(server, 1).get(0);
            Saboteur.stop(worker.pid());
            Attempt unread = Attempt.send(client, Witness.SLEEP, 1);
            server.awaitStatus(
                    "the call is in the lane", status -> status.workers().get(0).inFlight() > 0);
            client.abandon();
            for (Command process : List.of(front, worker)) {
                process.kill();
                Processes.awaitGone(process.pid());
            }
            List<Path> leftBehind = Lane.list(server.state().lanes());
            assertThat(leftBehind).hasSize(1);

            server.nexq("front");
            startWorker(server);

            assertThat(leftBehind.get(0)).exists();
            try (Crowd crowd = new Crowd(server, 1)) {
                assertThat(Attempt.send(crowd.get(0), Witness.SLEEP, 1).outcome())
                        .isEqualTo(OK);
            }
            assertThat(Run.of(server, unread)).isEmpty();
        }
    }

    private static Command startWorker(RealServer server) {
        Command worker = server.nexq("worker");
        server.awaitStatus("the worker is ready", status -> status.front().ready());
        return worker;
    }
}
