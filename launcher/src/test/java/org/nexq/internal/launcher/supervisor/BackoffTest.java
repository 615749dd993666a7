package org.nexq.internal.launcher.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final long SECOND_NS = 1_000_000_000;

    private final Backoff backoff = new Backoff();

    @Test
    void aCrashNowAndThenIsAlwaysMendedAtOnce() {
        for (long nowNs = -500 * SECOND_NS; nowNs < 500 * SECOND_NS; nowNs += 5 * SECOND_NS) {
            assertThat(backoff.crashed(nowNs)).isZero();
            assertThat(backoff.mayStart(nowNs)).isTrue();
        }
    }

    @Test
    void aBurstOfCrashesDoublesTheWaitUpToALimit() {
        assertThat(IntStream.range(0, 13).mapToLong(i -> backoff.crashed(0).toMillis()))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 250L, 500L, 1000L, 2000L, 4000L, 8000L, 16_000L, 16_000L);
        assertThat(backoff.mayStart(15 * SECOND_NS)).isFalse();
        assertThat(backoff.mayStart(16 * SECOND_NS)).isTrue();
    }

    @Test
    void aCallThatKillsEachNewWorkerNeverKeepsThePoolDownForLong() {
        long nowNs = 0;
        Duration wait = Duration.ZERO;
        for (int crash = 0; crash < 100; crash++) {
            nowNs += wait.toNanos() + SECOND_NS;
            wait = backoff.crashed(nowNs);
            assertThat(wait).isLessThanOrEqualTo(Duration.ofSeconds(8));
        }
        assertThat(wait).isGreaterThanOrEqualTo(Duration.ofSeconds(2));
    }

    @Test
    void aFailureToStartWaitsFromTheFirstTimeAndIsForgivenAfterAQuietMinute() {
        assertThat(IntStream.range(0, 3)
                        .mapToLong(
                                i -> backoff.failedToStart(i * 10 * SECOND_NS).toMillis()))
                .containsExactly(250L, 500L, 1000L);
        assertThat(backoff.crashed(80 * SECOND_NS)).isZero();
    }
}
