package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.system.pool.Attempt.OK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.status.WorkerState;
import org.nexq.model.NexReader;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** Workers come and go at an operator's wish. Clients call throughout, and each of their calls must succeed, once. */
class RedeployTest {
    private static RealServer server;
    private static Crowd crowd;

    private Crowd.Calling calling;

    @BeforeAll
    static void start() {
        server = Crowd.server().plugin("edition", edition("first")).start();

        crowd = new Crowd(server, 24);
    }

    @BeforeEach
    void keepCalling() {
        calling = Crowd.keepCalling(
                crowd.clients.subList(1, crowd.clients.size()),
                1,
                Duration.ofMillis(50),
                (client, random) -> Attempt.send(client, Witness.SLEEP, random.nextInt(200)));
    }

    @AfterEach
    void noCallFailedOrRanTwice() {
        calling.awaitMore(20, OK);
        List<Attempt> attempts = calling.stop();

        assertThat(Crowd.tally(attempts)).containsOnlyKeys(OK);
        assertThat(Run.of(server, attempts)).hasSameSizeAs(attempts);
        crowd.assertUndisturbed();
    }

    @AfterAll
    static void stop() {
        crowd.close();
        server.close();
    }

    int mostWorkers() {
        return 3;
    }

    int reloads() {
        return 1;
    }

    @Test
    void scalingUpSpreadsTheCallsAndScalingDownLeavesNoProcess() {
        server.nexq("scale", Integer.toString(mostWorkers())).succeeds();
        List<Long> all = server.workerPids();
        assertThat(all).hasSize(mostWorkers());
        Waiting.until("each worker has run a call", () -> witnesses().containsAll(all));

        Orders.scale(server, 1);

        assertThat(all).filteredOn(Processes::isRunning).hasSize(1).isEqualTo(server.workerPids());
    }

    @Test
    void aChangedJarAnswersDifferentlyAfterAReload() {
        for (int i = 1; i <= reloads(); i++) {
            List<Long> old = server.workerPids();
            String before = edition();
            server.deploy("edition", edition("number " + i));
            assertThat(edition()).isEqualTo(before);

            server.nexq("reload").succeeds();

            assertThat(edition()).isEqualTo("number " + i);
            assertThat(old).noneMatch(Processes::isRunning);
        }
    }

    @Test
    void brokenPluginsLeaveTheOldGenerationServingEvenOnANewWorkerUntilSighupFindsThemMended() throws IOException {
        server.allowErrors("The reload failed");
        List<Long> old = server.workerPids();
        String before = edition();

        Path jar = server.deploy("edition", edition(""));
        assertThat(server.nexq("reload").exitsWith(1).err())
                .contains("the old workers keep serving", "this edition is blank")
                .hasLineCount(1);
        assertThat(server.workerPids()).isEqualTo(old);

        Files.writeString(jar, "half an upload");
        terminateBehindTheSupervisorsBack(old.get(0));
        assertThat(edition()).isEqualTo(before);

        server.deploy("edition", edition("mended"));
        assertThat(Processes.signal(server.supervisor().pid(), "HUP")).isTrue();
        Waiting.until("the mended jar answers", () -> edition().equals("mended"));
        server.awaitStatus("one worker is left", status -> status.workers().size() == 1);
    }

    @Test
    void aWorkerStartedByHandJoinsItsPoolAndFinishesItsCallsOnSigterm() {
        Command worker = server.nexq("worker");
        server.awaitStatus("it has joined", status -> status.workers().size() == 2);
        NexClient client = crowd.get(0);
        List<Attempt> tries = new ArrayList<>();
        Waiting.until("it holds a call", () -> {
            tries.forEach(earlier -> Run.release(server, earlier));
            tries.add(0, Attempt.send(client, Witness.HOLD, 0));
            return Run.awaitStart(server, tries.get(0)).workerPid() == worker.pid();
        });

        worker.terminate();
        server.awaitStatus(
                "it is draining",
                status -> status.workers().stream()
                        .anyMatch(each -> each.pid() == worker.pid() && each.state() == WorkerState.DRAINING));
        Run.release(server, tries.get(0));

        assertThat(Crowd.tally(tries)).containsOnlyKeys(OK);
        worker.succeeds();
        server.awaitStatus("it has left", status -> status.workers().size() == 1);
    }

    /** The supervisor never sees this worker drain, and must still not take its end for a crash. */
    private static void terminateBehindTheSupervisorsBack(long worker) {
        long supervisor = server.supervisor().pid();
        assertThat(Processes.signal(supervisor, "STOP")).isTrue();
        try {
            // The front answers in order, so the supervisor's last question has its answer from before the signal.
            assertThat(server.workerPids()).contains(worker);
            assertThat(Processes.signal(worker, "TERM")).isTrue();
            Processes.awaitGone(worker);
        } finally {
            Processes.signal(supervisor, "CONT");
        }
        server.awaitLog("INFO .*Worker " + worker + " of pool default has left; replacing it.");
    }

    private static Set<Long> witnesses() {
        return Run.all(server).stream().map(Run::workerPid).collect(Collectors.toSet());
    }

    private static PluginJar edition(String text) {
        return PluginJar.of(Edition.class).with(Edition.RESOURCE, text);
    }

    private static String edition() {
        NexClient client = crowd.get(0);
        return new NexReader(client.call(Edition.PROTOCOL, Edition.READ, new byte[0]), client.encoding()).string();
    }
}
