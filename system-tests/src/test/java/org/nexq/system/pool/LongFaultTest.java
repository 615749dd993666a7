package org.nexq.system.pool;

import static org.nexq.system.pool.Saboteur.Fault.FREEZE;
import static org.nexq.system.pool.Saboteur.Fault.KILL;
import static org.nexq.system.pool.Saboteur.Fault.KILL_AFTER_COMMIT;
import static org.nexq.system.pool.Saboteur.Fault.KILL_BEFORE_COMMIT;
import static org.nexq.system.pool.Saboteur.Fault.KILL_IN_MID_WRITE;
import static org.nexq.system.pool.Saboteur.Fault.PAUSE;
import static org.nexq.system.pool.Saboteur.Fault.PAUSE_THEN_KILL;
import static org.nexq.system.pool.Saboteur.Fault.RELOAD;
import static org.nexq.system.pool.Saboteur.Fault.RESTART;
import static org.nexq.system.pool.Saboteur.Fault.SCALE;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.system.pool.Saboteur.Fault;

@Tag("long")
class LongFaultTest {
    private static final Duration LENGTH = Duration.ofSeconds(Long.getLong("seconds", 600));
    private static final int FAULTS = Integer.getInteger("faults", 200);

    /** Half of them cost a worker. More would look like a crash loop, and the supervisor would back off. */
    private static final List<Fault> DECK = List.of(
            KILL,
            KILL_IN_MID_WRITE,
            KILL_BEFORE_COMMIT,
            KILL_AFTER_COMMIT,
            PAUSE_THEN_KILL,
            FREEZE,
            PAUSE,
            PAUSE,
            PAUSE,
            SCALE,
            SCALE,
            RELOAD,
            RESTART);

    @Test
    void everyPromiseHoldsThroughHundredsOfFaults() throws Exception {
        FaultRun.of(FaultRun.server(), true, (saboteur, random) -> play(DECK, saboteur, random));
    }

    /** The trap after a commit needs a handler on the lane thread, where a plugin's never runs beside other games. */
    @Test
    void soItDoesWithSeveralGamesAndDataStore() throws Exception {
        List<Fault> deck = DECK.stream()
                .map(fault -> fault == KILL_AFTER_COMMIT ? KILL : fault)
                .toList();
        FaultRun.of(Uploaders.addGames(FaultRun.server()), true, (saboteur, random) -> {
            try (Uploaders uploaders = new Uploaders(saboteur.server)) {
                play(deck, saboteur, random);
                uploaders.stopAndVerify();
            }
        });
    }

    private static void play(List<Fault> whole, Saboteur saboteur, Random random) throws InterruptedException {
        long startNs = System.nanoTime();
        List<Fault> deck = new ArrayList<>();
        while (saboteur.total() < FAULTS || System.nanoTime() - startNs < LENGTH.toNanos()) {
            if (deck.isEmpty()) {
                deck.addAll(whole);
                Collections.shuffle(deck, random);
            }
            Thread.sleep(random.nextInt(1000));
            saboteur.inflict(deck.remove(0));
        }
        System.out.println(
                "faults for " + Duration.ofNanos(System.nanoTime() - startNs).toSeconds() + " s");
    }
}
