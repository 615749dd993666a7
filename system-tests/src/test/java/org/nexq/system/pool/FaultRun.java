package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.nexq.client.NexClient;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.pool.Saboteur.Loss;

/** 200 clients keep calling while a script sabotages the workers. Afterwards every promise of dispatch is checked. */
record FaultRun(List<Attempt> attempts, Saboteur saboteur) {
    /** Decides the faults, their order and their times. The machine decides the rest. */
    static final long SEED = Long.getLong("seed", 1);

    private static final int CLIENTS = 200;
    private static final int BULK_CLIENTS = 4;
    private static final int MAX_HANDLER_MS = 60;
    private static final Duration MAX_PAUSE = Duration.ofMillis(200);

    private static final Set<Integer> WRITES = Set.of(Journal.WRITE, Journal.WRITE_AND_STOP, Journal.WRITE_UNHEARD);

    interface Script {
        void play(Saboteur saboteur, Random random) throws InterruptedException;
    }

    static ServerBuilder server() {
        return Crowd.serverWithStore()
                .set("workers.min=3", "workers.max=4", "workers.freeze-timeout=4s")
                .allowErrors("was ended by signal 9", "is frozen");
    }

    /** With {@code writes}, a quarter of the calls write to the store and push. */
    static FaultRun of(ServerBuilder builder, boolean writes, Script script) throws InterruptedException {
        System.out.println("seed " + SEED);
        try (RealServer server = builder.start();
                Crowd crowd = new Crowd(server, CLIENTS + BULK_CLIENTS)) {

            Random random = new Random(SEED);
            Saboteur saboteur = new Saboteur(server, crowd.clients.subList(CLIENTS, crowd.clients.size()), random);
            Crowd.Calling calling = Crowd.keepCalling(
                    crowd.clients.subList(0, CLIENTS), SEED, MAX_PAUSE, (client, own) -> call(client, own, writes));
            List<Attempt> attempts = new ArrayList<>();
            try {
                calling.awaitMore(CLIENTS, Attempt.OK);
                script.play(saboteur, random);
                saboteur.awaitRecovery();
                calling.awaitMore(CLIENTS, Attempt.OK);
            } finally {
                attempts.addAll(calling.stop());
            }
            attempts.addAll(saboteur.attempts);
            System.out.println(saboteur.total() + " faults " + saboteur.counts);
            System.out.println(attempts.size() + " calls " + Crowd.tally(attempts));

            crowd.assertUndisturbed();
            assertThat(server.frontPid()).isEqualTo(saboteur.frontPid());
            FaultRun run = new FaultRun(attempts, saboteur);
            run.compareWith(Run.all(server));
            run.compareWithStore(server, crowd);
            return run;
        }
    }

    private static Attempt call(NexClient client, Random random, boolean writes) {
        int kind = random.nextInt(4);
        if (writes && kind == 1) {
            return Attempt.send(client, Journal.WRITE, 0);
        }
        return kind == 0
                ? Attempt.send(client, Witness.QUICK, 0)
                : Attempt.send(client, Witness.SLEEP, random.nextInt(MAX_HANDLER_MS));
    }

    private void compareWithStore(RealServer server, Crowd crowd) {
        List<Attempt> confirmed = attempts.stream()
                .filter(attempt -> WRITES.contains(attempt.method) && attempt.succeeded())
                .toList();
        assertThat(JournalRows.all(server).stream().sorted().toList())
                .as("the rows, against the writes that were confirmed")
                .isEqualTo(
                        confirmed.stream().map(attempt -> attempt.id).sorted().toList());
        for (NexClient client : crowd.clients) {
            assertThat(JournalRows.pushedTo(client).stream().sorted().toList())
                    .as("the pushes to %d", client.pid())
                    .isEqualTo(confirmed.stream()
                            .filter(attempt ->
                                    attempt.pid == client.pid() || attempt.pid == Journal.partnerOf(client.pid()))
                            .map(attempt -> attempt.id)
                            .sorted()
                            .toList());
        }
        System.out.println(confirmed.size() + " writes, each with its row and its pushes once");
    }

    private void compareWith(List<Run> runs) {
        Map<Long, Run> runById = new HashMap<>();
        assertThat(runs.stream()
                        .filter(run -> runById.put(run.id(), run) != null)
                        .toList())
                .as("handlers that ran twice")
                .isEmpty();
        assertThat(Crowd.tally(attempts).keySet())
                .as("the outcomes, of which some must show that a kill hit a running handler")
                .containsExactlyInAnyOrder(Attempt.OK, Attempt.ABORTED);
        assertThat(attempts.stream().filter(attempt -> attempt.succeeded() && !runById.containsKey(attempt.id)))
                .as("successes whose handler never ran")
                .isEmpty();
        List<Attempt> failed =
                attempts.stream().filter(attempt -> !attempt.succeeded()).toList();
        assertThat(failed.stream().filter(attempt -> !diedWithAWorker(attempt, runById.get(attempt.id))))
                .as("failed calls that had not started on a lost worker")
                .isEmpty();
        long unrecorded = failed.stream()
                .filter(attempt -> !runById.containsKey(attempt.id))
                .count();
        System.out.println(runs.size() + " runs, none twice; " + unrecorded + " aborted calls have no record");
    }

    /**
     * A kill can fall between a worker's claim on a call and the handler's first line. Such a call has no record, but
     * it must have been sent while the worker still ran.
     */
    private boolean diedWithAWorker(Attempt attempt, Run run) {
        for (Loss loss : saboteur.losses) {
            boolean spansTheLoss = attempt.sentNs < loss.stoppedNs() && attempt.answeredNs > loss.beganNs();
            if (spansTheLoss && (run == null || run.workerPid() == loss.pid())) {
                return true;
            }
        }
        return false;
    }
}
