package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Waiting;

/** The ways in which a server's processes start and end. */
class LifecycleTest {

    @Test
    void ctrlCFinishesTheCallsDisconnectsTheClientsAndLeavesNothing() {
        try (RealServer server = Crowd.server().prepare()) {
            Command run = inAGroupOfItsOwn(server).awaitReady();
            try (NexClient client = server.login(0)) {
                finishesItsCall(
                        server,
                        client,
                        () -> assertThat(Processes.signal(-run.pid(), "INT")).isTrue());
                run.succeeds();
                assertThat(server.sandbox().processes()).isEmpty();
                Waiting.untilDisconnected(client);
                assertThat(run.err()).doesNotContain(" ERROR ");
            }
        }
    }

    @Test
    void workersEndWithAKilledFrontAndEverythingWithAKilledSupervisor() {
        try (RealServer server = RealServer.builder()
                .allowErrors("The front was ended by signal 9", "The front has gone")
                .start()) {
            long front = server.frontPid();
            long worker = server.workerPids().get(0);

            assertThat(Processes.kill(front)).isTrue();

            Processes.awaitGone(worker);
            server.awaitStatus(
                    "a new front serves",
                    status -> status.front().pid() != front && status.front().ready());
            server.login(0).close();
            assertThat(server.sandbox().processes()).hasSize(3);

            assertThat(Processes.kill(server.supervisor().pid())).isTrue();

            Waiting.until(
                    "the orphans have ended", () -> server.sandbox().processes().isEmpty());
        }
    }

    @Test
    void aFrontAndItsWorkersStartByHandInEitherOrder() {
        try (RealServer server = Crowd.server().set("log.file=logs/nexq.log").prepare()) {
            Command early = server.nexq("worker");
            server.awaitLog("Waiting for a front");
            Command front = server.nexq("front").awaitReady();
            assertThat(server.workerPids()).containsExactly(early.pid());

            try (NexClient client = server.login(0)) {
                finishesItsCall(server, client, early::terminate);
                early.succeeds();
            }
            server.awaitStatus("the worker has gone", status -> status.workers().isEmpty());
            assertThat(server.get("/healthz").statusCode()).isEqualTo(200);
            assertThat(server.get("/readyz").statusCode()).isEqualTo(503);

            Command late = server.nexq("worker");
            Waiting.until(
                    "the front is ready again", () -> server.get("/readyz").statusCode() == 200);
            assertThat(server.workerPids()).containsExactly(late.pid());
            server.login(0).close();

            server.nexq("stop").succeeds();

            assertThat(server.sandbox().processes()).isEmpty();
            front.succeeds();
            late.succeeds();
            assertThat(List.of("nexq-front.log", "nexq-worker-" + late.pid() + ".log"))
                    .allMatch(name -> Files.exists(server.directory().resolve("logs/" + name)));
        }
    }

    /** As a terminal's shell starts it. */
    private static Command inAGroupOfItsOwn(RealServer server) {
        List<String> line = new ArrayList<>(List.of("setsid"));
        line.addAll(List.of(Sandbox.HOME.resolve("bin/nexq").toString(), "run"));
        line.addAll(server.configArguments());
        return server.sandbox().start(Map.of("NEXQ_OPTS", "-XX:TieredStopAtLevel=1"), line);
    }

    /** Sends a signal while a handler runs, and lets that handler end only once the signal has had its effect. */
    private static void finishesItsCall(RealServer server, NexClient client, Runnable signal) {
        Attempt call = Attempt.send(client, Witness.HOLD, 0);
        Run.awaitStart(server, call);
        signal.run();
        server.awaitStatus("it takes no more calls", status -> !status.front().ready());
        assertThat(call.outcome).isNotDone();
        Run.release(server, call);
        assertThat(call.outcome()).isEqualTo(Attempt.OK);
    }
}
