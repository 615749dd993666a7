package org.nexq.testsupport;

import java.util.List;
import java.util.function.Consumer;

/** Times calls for a benchmark. */
public final class Latencies {
    private Latencies() {}

    /** Makes the call once for each subject. */
    public static <T> void print(String what, List<T> subjects, Consumer<T> call) {
        print(
                what,
                subjects.stream()
                        .<Runnable>map(subject -> () -> call.accept(subject))
                        .toList());
    }

    /** Runs each call once, and prints the median and the 99th percentile. */
    public static void print(String what, List<Runnable> calls) {
        double[] ms = calls.stream()
                .mapToDouble(call -> {
                    long startNs = System.nanoTime();
                    call.run();
                    return (System.nanoTime() - startNs) / 1e6;
                })
                .sorted()
                .toArray();
        System.out.printf("  %-32s p50 %6.2f ms   p99 %6.2f ms%n", what, ms[ms.length / 2], ms[ms.length * 99 / 100]);
    }
}
