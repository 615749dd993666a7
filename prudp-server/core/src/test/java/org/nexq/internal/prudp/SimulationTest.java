package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** {@code scripts/simulate} runs more seeds, or replays one. */
class SimulationTest {
    @Test
    void everyMessageKeepsItsPromiseOverABadNetwork() {
        long first = Long.getLong("simulation.first", 0);
        int seeds = Integer.getInteger("simulation.seeds", 600);
        Map<String, Long> totals = new TreeMap<>();
        for (long seed = first; seed < first + seeds; seed++) {
            try {
                new Simulation(seed).run().forEach((what, count) -> totals.merge(what, count, Long::sum));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Replay with: scripts/simulate 1 " + seed, e);
            }
        }
        System.out.println(seeds + " seeds: " + totals);
        if (seeds >= 100) {
            assertThat(totals.values()).as("every kind of fault happened").allMatch(count -> count > 0);
            assertThat(totals).containsKeys("closed TIMEOUT", "closed DISCONNECTED", "closed LINK_CLOSED");
        }
    }

    @Test
    void aHandoverAtEveryStepChangesNothingThatAClientSees() {
        long first = Long.getLong("simulation.first", 0);
        int seeds = Math.max(1, Integer.getInteger("simulation.seeds", 600) / 40);
        for (long seed = first; seed < first + seeds; seed++) {
            assertThat(new Simulation(seed).withShortMessages().handingOver().run())
                    .as("scripts/simulate 1 %d", seed)
                    .isEqualTo(new Simulation(seed).withShortMessages().run());
        }
    }

    @Test
    void seedReplaysTheSameRun() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(new Simulation(seed).run()).isEqualTo(new Simulation(seed).run());
        }
    }
}
