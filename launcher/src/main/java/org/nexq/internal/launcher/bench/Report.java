package org.nexq.internal.launcher.bench;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one run. The components are the keys of {@code --json}.
 *
 * @param calls the right replies within the measured time
 * @param totalCalls also those of the warm-up, and of the calls in flight at the end
 * @param problems all else that happened to a call or a client, in the warm-up too
 * @param packetsLost those that {@code --loss} took
 */
record Report(
        String workload,
        int connections,
        double seconds,
        long calls,
        long totalCalls,
        double callsPerSecond,
        Latency latencyUs,
        Map<String, Long> problems,
        long resends,
        long packetsLost,
        double generatorCpuSeconds,
        @Nullable Server server) {

    record Latency(double p50, double p90, double p99, double p999, double max) {
        static Latency of(Histogram nanos) {
            return new Latency(at(nanos, 50), at(nanos, 90), at(nanos, 99), at(nanos, 99.9), at(nanos, 100));
        }

        private static double at(Histogram nanos, double percentile) {
            return (double) nanos.getValueAtPercentile(percentile) / 1e3;
        }
    }

    /** The memory is taken before the first client connects, and after the last call. */
    record Server(double cpuSeconds, Map<Long, Double> cpuSecondsByPid, long pssBytesBefore, long pssBytes) {}

    String json() {
        try {
            return new ObjectMapper()
                    .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                    .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                    .writeValueAsString(this);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(line("workload", "%s, %,d connections, %.1f s", workload, connections, seconds));
        if (calls > 0) {
            lines.add(line("calls", "%,.0f per second (%,d in all)", callsPerSecond, calls));
            lines.add(line(
                    "latency",
                    "p50 %s, p90 %s, p99 %s, p99.9 %s, max %s",
                    time(latencyUs.p50),
                    time(latencyUs.p90),
                    time(latencyUs.p99),
                    time(latencyUs.p999),
                    time(latencyUs.max)));
        }
        if (server != null) {
            lines.add(cpu("server CPU", server.cpuSeconds));
            lines.add(line(
                    "server memory",
                    "%.0f MiB (PSS), from %.0f MiB before the clients came",
                    (double) server.pssBytes / (1 << 20),
                    (double) server.pssBytesBefore / (1 << 20)));
        }
        lines.add(cpu("generator CPU", generatorCpuSeconds));
        if (resends > 0 || packetsLost > 0) {
            lines.add(line("packets", "%,d resent by clients, %,d lost on purpose", resends, packetsLost));
        }
        problems.forEach((problem, times) -> lines.add(line("problem", "%s (%,d times)", problem, times)));
        return lines;
    }

    static String time(double microseconds) {
        return microseconds < 1000
                ? String.format(Locale.ROOT, "%.0f us", microseconds)
                : String.format(Locale.ROOT, "%.1f ms", microseconds / 1000);
    }

    private String cpu(String label, double cpuSeconds) {
        String share = line(label, "%.1f%% of a core", 100 * cpuSeconds / seconds);
        return calls == 0
                ? share
                : share + String.format(Locale.ROOT, ", %.1f us per call", 1e6 * cpuSeconds / (double) calls);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String line(String label, String format, Object... values) {
        return "%-15s".formatted(label) + String.format(Locale.ROOT, format, values);
    }
}
