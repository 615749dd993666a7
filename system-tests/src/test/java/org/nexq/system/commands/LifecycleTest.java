package org.nexq.system.commands;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.TestServer;
import org.nexq.system.harness.Waiting;

/** The ways in which a server's processes start and end. */
class LifecycleTest {
    private static final int DIAGNOSTICS = 96;
    private static final int SLEEP = 2;

    @Test
    void ctrlCFinishesTheCallsDisconnectsTheClientsAndLeavesNothing() {
        try (TestServer server = TestServer.builder().prepare()) {
            Command run = inAGroupOfItsOwn(server).awaitReady();
            try (NexClient client = server.connector().connect()) {
                CompletableFuture<byte[]> reply = startSlowCall(server, client);

                assertThat(Processes.signal(-run.pid(), "INT")).isTrue();

                assertThat(reply).succeedsWithin(Waiting.PATIENCE);
                run.succeeds();
                assertThat(server.sandbox().processes()).isEmpty();
                assertThat(client.isOpen()).isFalse();
                assertThat(run.err()).doesNotContain(" ERROR ");
            }
        }
    }

    @Test
    void workersEndWithAKilledFrontAndEverythingWithAKilledSupervisor() {
        try (TestServer server = TestServer.builder()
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
        try (TestServer server =
                TestServer.builder().set("log.file=logs/nexq.log").prepare()) {
            Command early = server.nexq("worker");
            server.awaitLog("Waiting for a front");
            Command front = server.nexq("front").awaitReady();
            assertThat(server.workerPids()).containsExactly(early.pid());

            try (NexClient client = server.connector().connect()) {
                CompletableFuture<byte[]> reply = startSlowCall(server, client);
                early.terminate().succeeds();
                assertThat(reply).succeedsWithin(Waiting.PATIENCE);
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
    private static Command inAGroupOfItsOwn(TestServer server) {
        List<String> line = new ArrayList<>(List.of("setsid"));
        line.addAll(List.of(Sandbox.HOME.resolve("bin/nexq").toString(), "run"));
        line.addAll(server.configArguments());
        return server.sandbox().start(Map.of("NEXQ_OPTS", "-XX:TieredStopAtLevel=1"), line);
    }

    private static CompletableFuture<byte[]> startSlowCall(TestServer server, NexClient client) {
        CompletableFuture<byte[]> reply = client.callAsync(
                DIAGNOSTICS, SLEEP, new NexWriter(client.encoding()).u32(1000).toByteArray());
        server.awaitStatus(
                "a worker has the call", status -> status.workers().get(0).inFlight() > 0 || reply.isDone());
        return reply;
    }
}
