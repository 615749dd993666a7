package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;
import static org.nexq.system.pool.Attempt.ABORTED;
import static org.nexq.system.pool.Attempt.OK;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.nexq.client.NexClient;
import org.nexq.internal.launcher.supervisor.SupervisorStatus;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** A server of one worker loses a process in each way that it can. Each loss counts toward the back-off of the next. */
@Execution(CONCURRENT)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SupervisionTest {
    private static RealServer server;
    private static Crowd crowd;

    @BeforeAll
    static void start() {
        server = Crowd.server()
                .set("workers.freeze-timeout=3s", "workers.heap=64MiB")
                .start();
        crowd = new Crowd(server, 2);
    }

    @AfterEach
    void thePlayersAreStillServed() {
        assertThat(Attempt.send(crowd.get(0), Witness.SLEEP, 0).outcome()).isEqualTo(OK);
        crowd.assertUndisturbed();
        server.awaitStatus(
                "one worker is ready",
                status -> status.workers().size() == 1 && status.front().ready());
    }

    @AfterAll
    static void stop() {
        crowd.close();
        server.close();
    }

    @Test
    @Order(1)
    @Execution(SAME_THREAD)
    void aDeadWorkerIsReplacedAtOnceAndACrashLoopBacksOff() {
        server.allowErrors("was ended by signal 9");
        long first = worker();
        assertThat(Processes.kill(first)).isTrue();
        server.awaitLog("Worker " + first + " of pool default was ended by signal 9. Replacing it now.");

        Set<Long> killed = new HashSet<>();
        Waiting.until("the wait has doubled", () -> {
            boolean doubled = server.log().contains("Replacing it in 500 ms (backing off).");
            for (SupervisorStatus.Worker starting : Orders.pool(server).starting()) {
                if (!doubled && killed.add(starting.pid())) {
                    Processes.kill(starting.pid());
                }
            }
            return doubled;
        });

        assertThat(server.log()).contains("Replacing it in 250 ms (backing off).");
        assertThat(killed).hasSizeGreaterThanOrEqualTo(6);
    }

    @Test
    @Order(2)
    @Execution(SAME_THREAD)
    void aWorkerThatRunsOutOfMemoryPrintsItsThreadsAndIsReplaced() {
        server.allowErrors("ran out of memory", "Witness.Leak failed");
        long pid = worker();

        Attempt leak = Attempt.send(crowd.get(1), Witness.LEAK, 0);

        assertThat(leak.outcome()).isIn("Core::Exception", ABORTED);
        server.awaitLog("Worker " + pid + " of pool default ran out of memory \\(see workers.heap\\); replacing it.");
        server.awaitLog("worker-" + pid + " .*Full thread dump");
        Processes.awaitGone(pid);
    }

    @Test
    @Order(3)
    @Execution(SAME_THREAD)
    void aWorkerWhoseLaneThreadIsStuckPrintsItsThreadsAndItsUnreadCallsRunOnTheNext() {
        server.allowErrors("is frozen");
        Attempt stuck = Attempt.send(crowd.get(1), Witness.QUICK_HOLD, 0);
        long pid = Run.awaitStart(server, stuck).workerPid();

        Attempt unread = Attempt.send(crowd.get(0), Witness.SLEEP, 0);

        assertThat(stuck.outcome()).isEqualTo(ABORTED);
        assertThat(unread.outcome()).isEqualTo(OK);
        assertThat(Run.of(server, unread)).singleElement().matches(run -> run.workerPid() != pid);
        server.awaitLog("Worker " + pid + " of pool default is frozen; replacing it.");
        server.awaitLog("worker-" + pid + " .*at .*Witness\\$Parallel.quickHold");
        assertThat(server.metrics().sum("nexq_worker_restarts_total", "reason", "frozen"))
                .isOne();
    }

    @Test
    @Order(4)
    @Execution(SAME_THREAD)
    void aDeadFrontIsRestartedWithNewWorkers() {
        server.allowErrors("The front was ended by signal 9", "The front has gone");
        long front = server.frontPid();
        long old = worker();

        assertThat(Processes.kill(front)).isTrue();

        server.awaitStatus(
                "a new front is ready",
                status -> status.front().pid() != front && status.front().ready());
        assertThat(server.log()).contains("The front was ended by signal 9. Restarting the front and its workers.");
        assertThat(Processes.isRunning(old)).isFalse();
        crowd.clients.forEach(NexClient::abandon);
        crowd = new Crowd(server, 2);
    }

    @Test
    @Order(5)
    @Execution(SAME_THREAD)
    void aFailureToBootIsReportedWithItsCauseWhileTheRestServe() throws IOException {
        server.allowErrors("failed to start");
        Path obstacle = server.sandbox().write(Witness.OBSTACLE, "");
        List<Long> before = server.workerPids();

        assertThat(server.nexq("scale", "2").exitsWith(1).err())
                .contains("A new worker failed to start", "witness", Witness.COMPLAINT)
                .hasLineCount(1);

        server.awaitLog("A worker of pool default failed to start: .*" + Witness.COMPLAINT + ".*backing off");
        Orders.scale(server, 1);
        Files.delete(obstacle);
        assertThat(server.workerPids()).isEqualTo(before);
    }

    private static long worker() {
        return server.workerPids().get(0);
    }
}
