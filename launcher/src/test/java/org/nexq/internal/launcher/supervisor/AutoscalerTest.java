package org.nexq.internal.launcher.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.internal.launcher.supervisor.Autoscaler.Decision;
import org.nexq.internal.launcher.supervisor.Autoscaler.Load;

class AutoscalerTest {
    private static final int THREADS = 64;
    private static final Duration SAMPLE = Duration.ofMillis(500);

    private final Autoscaler autoscaler =
            new Autoscaler(new Autoscaler.Policy(1, 8, Duration.ofMillis(20), Duration.ofSeconds(30)));
    private final List<Decision> decisions = new ArrayList<>();
    private int size = 1;
    private long nowNs = -1_000_000_000_000L; // System.nanoTime may be negative

    @Test
    void growsWithinTwoSecondsOfAStepInBlockingLoad() {
        run(2, blocking(100));

        assertThat(decisions)
                .containsExactly(new Decision(2, "64 of 64 threads busy, 36 calls waiting, queue delay 100 ms"));
    }

    @Test
    void atMostDoublesInOneStepAndStopsAtMax() {
        run(30, blocking(10_000));

        assertThat(decisions).extracting(Decision::size).containsExactly(2, 4, 8, 8);
        assertThat(decisions.get(3).reason()).endsWith("but the pool is at its max");
    }

    @Test
    void ignoresASpikeShorterThanASecond() {
        for (int i = 0; i < 20; i++) {
            run(1, blocking(500));
            run(1, blocking(10));
        }

        assertThat(decisions).isEmpty();
    }

    @Test
    void ignoresDelayWhileThreadsAndCoresAreIdle() {
        run(30, workers -> new Load(workers, THREADS, 2, 0, Duration.ofSeconds(1), 0.1, false));

        assertThat(decisions).isEmpty();
    }

    @Test
    void growsWhenNonBlockingHandlersFillTheLaneThread() {
        run(2, workers -> new Load(workers, THREADS * workers, 0, 0, Duration.ofMillis(50), 1, false));

        assertThat(size).isEqualTo(2);
    }

    @Test
    void saysOnceThatTheCoresAreTheLimitAndDoesNotGrow() {
        run(60, workers -> new Load(workers, THREADS, THREADS, 500, Duration.ofSeconds(1), 1.9, true));

        assertThat(size).isEqualTo(1);
        assertThat(decisions)
                .singleElement()
                .extracting(Decision::reason)
                .asString()
                .contains("cores are the limit");
    }

    @Test
    void shrinksOneAtATimeAfterALongCalmAndStopsAtMin() {
        size = 4;
        run(30, blocking(0));
        assertThat(decisions).isEmpty();

        run(1, blocking(0));
        assertThat(size).isEqualTo(3);

        run(600, blocking(0));
        assertThat(decisions).extracting(Decision::size).containsExactly(3, 2, 1);
    }

    @Test
    void keepsWorkersForBurstsThatComeBackWithinTheCalmPeriod() {
        size = 4;
        for (int i = 0; i < 20; i++) {
            run(25, blocking(0));
            run(2, blocking(150));
        }

        assertThat(decisions).isEmpty();
    }

    @Test
    void keepsWorkersThatAreBusyWithoutBlocking() {
        size = 3;
        run(600, workers -> new Load(workers, THREADS * workers, 0, 0, Duration.ZERO, 1.8, false));

        assertThat(decisions).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8})
    void neverTurnsBackUnderAnySteadyLoad(int start) {
        for (int callers = 0; callers <= 600; callers++) {
            size = start;
            decisions.clear();
            autoscaler.reset();
            run(300, blocking(callers));

            assertThat(decisions)
                    .as("%d callers", callers)
                    .extracting(decision -> Math.abs(decision.size() - start))
                    .isSorted();
            assertThat(size * THREADS).isGreaterThanOrEqualTo(Math.min(callers, 8 * THREADS));
        }
    }

    /** A number of clients, each of which always has one blocking call open. */
    private static IntFunction<Load> blocking(int callers) {
        return workers -> {
            int threads = workers * THREADS;
            int waiting = Math.max(0, callers - threads);
            return new Load(
                    workers, threads, callers - waiting, waiting, Duration.ofMillis(waiting > 0 ? 100 : 0), 0.1, false);
        };
    }

    private void run(int seconds, IntFunction<Load> loadAtSize) {
        for (int sample = 0; sample < 2 * seconds; sample++) {
            nowNs += SAMPLE.toNanos();
            autoscaler.observe(size, loadAtSize.apply(size), nowNs).ifPresent(decision -> {
                decisions.add(decision);
                size = decision.size();
            });
        }
    }
}
