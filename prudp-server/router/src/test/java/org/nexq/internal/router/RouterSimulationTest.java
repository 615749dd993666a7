package org.nexq.internal.router;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.log.Logging;
import org.nexq.internal.router.RouterRig.ScriptedWorker;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.model.ResultCode;

/**
 * Random calls, results, commits, kills and waits against the real router. {@code scripts/simulate} runs more seeds.
 */
class RouterSimulationTest {
    private static final int[] METHODS = {RouterRig.BLOCKING, RouterRig.NON_BLOCKING, RouterRig.GROUPED};

    /** The simulation causes timeouts, refusals and lost workers on purpose. */
    @BeforeAll
    static void hideWarnings() {
        Logging.setLevel(Router.class.getPackageName(), "ERROR");
    }

    @AfterAll
    static void showWarnings() {
        Logging.setLevel(Router.class.getPackageName(), "INFO");
    }

    @ParameterizedTest(name = "a handover at every step: {0}")
    @ValueSource(booleans = {false, true})
    void everyCallIsAnsweredOnceAndRunsAtMostOnceInOrder(boolean handsOver, @TempDir Path directory)
            throws IOException {
        long first = Long.getLong("simulation.first", 0);
        int seeds = Math.max(1, Integer.getInteger("simulation.seeds", 600) / 20);
        Set<String> outcomes = new TreeSet<>();
        for (long seed = first; seed < first + seeds; seed++) {
            try (RouterRig rig = new RouterRig(directory, "workers.call-timeout=3s", "limits.waiting-time=2s")) {
                outcomes.addAll(new Run(rig, new Random(seed)).play(handsOver));
                assertThat(rig.handovers > 100).isEqualTo(handsOver);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Replay with: scripts/simulate 1 " + seed, e);
            }
        }
        if (seeds >= 30) {
            assertThat(outcomes)
                    .contains(
                            "ok",
                            "recovered",
                            "rolled back",
                            "Core::OperationAborted",
                            "Core::Timeout",
                            "RendezVous::LimitExceeded");
        }
    }

    private static final class Run {
        private record Sent(CallQueue queue, int method) {}

        private record Running(ScriptedWorker worker, RouterRig.Work work) {}

        private final RouterRig rig;
        private final Random random;
        private final List<CallQueue> connections = new ArrayList<>();
        private final List<ScriptedWorker> workers = new ArrayList<>();
        private final Map<Integer, Sent> sent = new HashMap<>();
        private final List<Running> running = new ArrayList<>();
        private final Map<CallQueue, Integer> lastStarted = new HashMap<>();
        private final Set<Integer> committed = new HashSet<>();
        private final Set<CommitId> store = new HashSet<>();
        private final Set<String> outcomes = new HashSet<>();

        Run(RouterRig rig, Random random) {
            this.rig = rig;
            this.random = random;
        }

        Set<String> play(boolean handsOver) throws IOException {
            IntStream.range(0, 12).forEach(i -> connections.add(rig.connect(2 + i / 3)));
            workers.add(rig.join(4));
            workers.add(rig.join(4));
            for (int step = 0; step < 400; step++) {
                if (handsOver) {
                    rig.handOver();
                }
                int dice = random.nextInt(100);
                if (dice < 35) {
                    Sent call = new Sent(pick(connections), METHODS[random.nextInt(METHODS.length)]);
                    sent.put(rig.call(call.queue(), call.method()), call);
                } else if (dice < 60) {
                    startNext(pick(workers));
                } else if (dice < 95 && !running.isEmpty()) {
                    finish(pick(running));
                } else if (dice < 98) {
                    rig.pass(Duration.ofMillis(dice == 97 ? 3100 : random.nextInt(50)));
                } else {
                    kill(pick(workers));
                }
            }
            for (int round = 0; round < 2000 && rig.dispatcher.isBusy(); round++) {
                workers.forEach(this::startNext);
                List.copyOf(running).forEach(this::finish);
                rig.pass(Duration.ofMillis(25));
                for (ScriptedWorker worker : List.copyOf(workers)) {
                    if (worker.told.stream().anyMatch(ToWorker.Exit.class::isInstance)) {
                        kill(worker);
                    }
                }
            }

            assertThat(rig.dispatcher.openCalls()).isZero();
            Map<Integer, String> answers = rig.output.stream()
                    .map(line -> line.split(" ", 2))
                    .collect(Collectors.toMap(parts -> Integer.valueOf(parts[0]), parts -> parts[1]));
            assertThat(answers.keySet()).isEqualTo(sent.keySet());
            answers.forEach((call, answer) -> {
                if (!answer.equals("Core::Unknown")) {
                    assertThat(answer.equals("ok"))
                            .as("call %d got %s", call, answer)
                            .isEqualTo(committed.contains(call));
                }
            });
            outcomes.addAll(answers.values());
            return outcomes;
        }

        private void startNext(ScriptedWorker worker) {
            for (ToWorker.Recover question : worker.recoveries()) {
                worker.told.remove(question);
                if (worker.lane.tryStart(question.slot(), question.sequence())) {
                    boolean held = store.contains(question.commit());
                    outcomes.add(held ? "recovered" : "rolled back");
                    worker.recover(new RouterRig.Work(question.slot(), question.sequence(), 0, null), held);
                }
            }
            RouterRig.Work work = worker.received.isEmpty() ? null : worker.received.remove(0);
            if (work != null && worker.lane.tryStart(work.slot(), work.sequence())) {
                Sent call = sent.get(work.callId());
                assertThat(work.callId())
                        .as("a connection's calls start once, in order")
                        .isGreaterThan(lastStarted.getOrDefault(call.queue(), 0));
                assertThat(running)
                        .map(other -> sent.get(other.work().callId()))
                        .noneMatch(other -> other.queue() == call.queue()
                                || (other.method() == RouterRig.GROUPED && call.method() == RouterRig.GROUPED));
                lastStarted.put(call.queue(), work.callId());
                running.add(new Running(worker, work));
            }
        }

        private void finish(Running handler) {
            running.remove(handler);
            if (commit(handler)) {
                handler.worker().writeSuccess(handler.work());
                rig.turn();
            } else {
                handler.worker().fail(handler.work(), ResultCode.CORE_TIMEOUT);
            }
        }

        private boolean commit(Running handler) {
            RouterRig.Work work = handler.work();
            if (!handler.worker().lane.tryCommit(work.slot(), work.sequence())) {
                return false;
            }
            ToWorker.Activate activation =
                    (ToWorker.Activate) handler.worker().told.get(0);
            store.add(new CommitId(activation.worker(), work.slot(), work.sequence(), 0));
            committed.add(work.callId());
            return true;
        }

        /** Each of its handlers dies before its commit, in it, or just after it. */
        private void kill(ScriptedWorker worker) throws IOException {
            for (Running handler :
                    running.stream().filter(each -> each.worker() == worker).toList()) {
                running.remove(handler);
                int moment = random.nextInt(3);
                if (moment == 1) {
                    worker.beginCommit(handler.work());
                } else if (moment == 2) {
                    commit(handler);
                }
            }
            workers.remove(worker);
            rig.kill(worker);
            workers.add(rig.join(4));
        }

        private <T> T pick(List<T> items) {
            return items.get(random.nextInt(items.size()));
        }
    }
}
