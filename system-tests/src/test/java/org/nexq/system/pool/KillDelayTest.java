package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.system.pool.Saboteur.Fault;

/** A benchmark: it needs a machine that does nothing else. */
@Tag("long")
class KillDelayTest {
    private static final int KILLS = Integer.getInteger("kills", 10);
    private static final Duration WARM_UP = Duration.ofSeconds(5);
    private static final Duration BETWEEN_KILLS = Duration.ofSeconds(3);

    @Test
    void aKillAndTheStartOfAReplacementDelayNobodyElseByMoreThanAQuarterOfASecond() throws Exception {
        FaultRun run = FaultRun.of(FaultRun.server().atFullSpeed(), (saboteur, random) -> {
            Thread.sleep(WARM_UP.toMillis());
            for (int i = 0; i < KILLS; i++) {
                saboteur.inflict(Fault.KILL);
                Thread.sleep(BETWEEN_KILLS.toMillis());
            }
        });

        long firstKillNs = run.saboteur().losses.get(0).beganNs();
        List<Long> delaysMs = run.attempts().stream()
                .filter(attempt -> attempt.succeeded() && attempt.answeredNs > firstKillNs)
                .map(attempt -> attempt.delayNs() / 1_000_000)
                .sorted()
                .toList();
        int count = delaysMs.size();
        System.out.printf(
                "delay of %d other calls: p50 %d ms, p99 %d ms, p99.9 %d ms, max %d ms%n",
                count,
                delaysMs.get(count / 2),
                delaysMs.get(count - count / 100 - 1),
                delaysMs.get(count - count / 1000 - 1),
                delaysMs.get(count - 1));
        assertThat(delaysMs.get(count - 1)).isLessThanOrEqualTo(250);
    }
}
