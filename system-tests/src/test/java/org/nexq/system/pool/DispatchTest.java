package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.system.pool.Attempt.ABORTED;
import static org.nexq.system.pool.Attempt.OK;
import static org.nexq.system.pool.Attempt.TIMED_OUT;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.control.FrontStatus;
import org.nexq.model.NexException;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.TestServer;
import org.nexq.system.harness.Waiting;

/** Deadlines, serial groups and pools, judged by the handlers' own records. */
class DispatchTest {
    private static final int THREADS = 4;

    private static TestServer server;
    private static Crowd crowd;

    @BeforeAll
    static void start() {
        PluginJar both = PluginJar.of(Witness.class)
                .with(
                        "META-INF/services/org.nexq.api.Plugin",
                        Witness.class.getName() + "\n" + Witness.Solo.class.getName());
        server = Crowd.server()
                .plugin("witness", both)
                .workers(2)
                .set("workers.threads=" + THREADS, "workers.call-timeout=6s", "limits.waiting-time=60s")
                .set("pools.solo.plugins=[solo]", "pools.solo.exclusive=true")
                .allowErrors("was ended by signal 9", "Witness.Sleep failed")
                .start();
        // On a busy machine, a worker's very first call can miss this short a deadline.
        crowd = Waiting.patiently("the players have logged in")
                .ignoreException(NexException.class)
                .until(() -> new Crowd(server, 12), Objects::nonNull);
    }

    @AfterEach
    void settle() {
        crowd.assertUndisturbed();
        server.awaitStatus(
                "all workers are ready and idle",
                status -> status.workers().size() == 3
                        && status.workers().stream()
                                .allMatch(worker -> worker.state().equals("ready") && worker.inFlight() == 0));
    }

    @AfterAll
    static void stop() {
        crowd.close();
        server.close();
    }

    @Test
    void atTheDeadlineTheCallerHasItsErrorButItsConnectionAndGroupWaitForTheHandler() {
        List<Long> workers = server.workerPids();
        Attempt yielding = Attempt.send(crowd.get(0), Witness.SLEEP, 60_000);
        Attempt stubborn = Attempt.send(crowd.get(1), Witness.SERIAL_HOLD, 0);
        Attempt sameConnection = Attempt.send(crowd.get(1), Witness.SLEEP, 1);
        Run.awaitStart(server, stubborn);
        Attempt sameGroup = Attempt.send(crowd.get(2), Witness.SERIAL_SLEEP, 1);

        assertThat(List.of(yielding.outcome(), stubborn.outcome())).containsOnly(TIMED_OUT);
        Waiting.until(
                "both handlers have been interrupted",
                () -> only(yielding).interrupted() && only(stubborn).interrupted());
        assertThat(Attempt.send(crowd.get(0), Witness.SLEEP, 1).outcome()).isEqualTo(OK);
        Run.release(server, stubborn);

        for (Attempt behind : List.of(sameConnection, sameGroup)) {
            assertThat(behind.outcome()).isEqualTo(OK);
            assertThat(only(behind).startNs()).isGreaterThan(only(stubborn).endNs());
        }
        assertThat(server.workerPids()).isEqualTo(workers);
    }

    @Test
    void aSerialGroupRunsOneCallAtATimeAcrossWorkersAndOutlivesTheOneThatHoldsIt() {
        Crowd.Calling calling = Crowd.keepCalling(
                crowd.clients.subList(1, 9),
                1,
                Duration.ZERO,
                (client, random) -> Attempt.send(client, Witness.SERIAL_SLEEP, random.nextInt(3)));
        calling.awaitMore(100, OK);
        Attempt holder = Attempt.send(crowd.get(0), Witness.SERIAL_HOLD, 0);
        Run held = Run.awaitStart(server, holder);

        long killedNs = System.nanoTime();
        assertThat(Processes.kill(held.workerPid())).isTrue();

        assertThat(holder.outcome()).isEqualTo(ABORTED);
        calling.awaitMore(100, OK);
        List<Attempt> attempts = calling.stop();
        List<Run> runs = Run.of(server, attempts);
        assertThat(Crowd.tally(attempts)).containsOnlyKeys(OK);
        assertThat(runs).noneMatch(run -> run.endNs() > held.startNs() && run.startNs() < killedNs);
        assertThat(runs.stream()
                        .filter(run -> run.endNs() < killedNs)
                        .map(Run::workerPid)
                        .distinct())
                .hasSize(2);
        for (int i = 1; i < runs.size(); i++) {
            assertThat(runs.get(i).startNs()).isGreaterThan(runs.get(i - 1).endNs());
        }
    }

    @Test
    void aHandlerThatIgnoresItsDeadlineCostsItsWorkerWhichFirstPrintsItsStack() {
        // Which of the two the supervisor says depends on whether it looks before the worker has gone.
        String replaced = "has a hung handler; replacing it|a handler would not. Replacing it";
        server.allowErrors(replaced, "A handler has outlived its deadline");
        Attempt hung = Attempt.send(crowd.get(0), Witness.HOLD, 0);
        Attempt behind = Attempt.send(crowd.get(0), Witness.SLEEP, 1);
        long pid = Run.awaitStart(server, hung).workerPid();

        assertThat(hung.outcome()).isEqualTo(TIMED_OUT);
        assertThat(behind.outcome()).isEqualTo(OK);

        assertThat(Processes.isRunning(pid)).isFalse();
        server.awaitLog("worker-" + pid + " .*at .*Witness.hold");
        server.awaitLog("Replacing worker " + pid + " .*Witness.Hold ignores its deadline");
        server.awaitLog(replaced);
        assertThat(server.metrics().sum("nexq_worker_restarts_total", "reason", "hung"))
                .isOne();
    }

    @Test
    void callsGoToTheLeastLoadedWorker() {
        // A worker that the machine holds up for 100 ms rightly loses its share, so one uneven round proves nothing.
        assertThat(IntStream.range(0, 3).anyMatch(round -> spreadsSixCallsEvenly()))
                .isTrue();
    }

    private boolean spreadsSixCallsEvenly() {
        List<Attempt> held = holdEach(crowd.clients.subList(0, 6), Witness.PROTOCOL);
        List<Long> workers = held.stream()
                .map(attempt -> Run.awaitStart(server, attempt).workerPid())
                .toList();
        held.forEach(attempt -> Run.release(server, attempt));

        assertThat(Crowd.tally(held)).containsOnlyKeys(OK);
        return Collections.frequency(workers, workers.get(0)) == 3;
    }

    @Test
    void aPoolThatIsFullHoldsUpNoOther() {
        List<Attempt> held = holdEach(crowd.clients.subList(1, 12), Witness.SOLO_PROTOCOL);
        server.awaitStatus("calls wait for the pool", status -> status.front().waiting() == held.size() - THREADS);

        Attempt other = Attempt.send(crowd.get(0), Witness.SLEEP, 1);

        assertThat(other.outcome()).isEqualTo(OK);
        held.forEach(attempt -> Run.release(server, attempt));
        assertThat(Crowd.tally(held)).containsOnlyKeys(OK);
        assertThat(Run.of(server, held))
                .allMatch(run -> run.endNs() > other.answeredNs)
                .extracting(Run::workerPid)
                .containsOnly(soloWorker(server.status()));
        assertThat(only(other).workerPid()).isNotEqualTo(soloWorker(server.status()));
    }

    @Test
    void anExclusivePoolsReplacementStartsOnlyWhenTheOldWorkerHasDrained() {
        long old = soloWorker(server.status());
        Crowd.Calling calling = Crowd.keepCalling(
                crowd.clients.subList(0, 8),
                1,
                Duration.ofMillis(20),
                (client, random) -> Attempt.sendSolo(client, Witness.SLEEP, random.nextInt(200)));
        calling.awaitMore(8, OK);

        Orders.reload(server);

        calling.awaitMore(8, OK);
        List<Attempt> attempts = calling.stop();
        assertThat(Crowd.tally(attempts)).containsOnlyKeys(OK);
        List<Run> runs = Run.of(server, attempts);
        long drainedNs = runs.stream()
                .filter(run -> run.workerPid() == old)
                .mapToLong(Run::endNs)
                .max()
                .orElseThrow();
        assertThat(runs)
                .filteredOn(run -> run.workerPid() != old)
                .isNotEmpty()
                .allMatch(run -> run.startNs() > drainedNs);
    }

    private static List<Attempt> holdEach(List<NexClient> clients, int protocol) {
        return clients.stream()
                .map(client -> protocol == Witness.PROTOCOL
                        ? Attempt.send(client, Witness.HOLD, 0)
                        : Attempt.sendSolo(client, Witness.HOLD, 0))
                .toList();
    }

    private static long soloWorker(FrontStatus status) {
        return status.workers().stream()
                .filter(worker -> worker.pool().equals("solo"))
                .findFirst()
                .orElseThrow()
                .pid();
    }

    private static Run only(Attempt attempt) {
        List<Run> runs = Run.of(server, attempt);
        assertThat(runs).hasSize(1);
        return runs.get(0);
    }
}
