package org.nexq.internal.launcher.bench;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Takes a load through its warm-up and its measured time, and shows progress each second. */
final class Measurement {
    private static final Duration STEP = Duration.ofSeconds(1);

    private final Load load;
    private final ServerProcesses server;
    private final PrintWriter progress;
    private final long pssBytesBefore;

    /** Reads the server's memory, so it must be called before the clients connect. */
    Measurement(Load load, ServerProcesses server, PrintWriter progress) {
        this.load = load;
        this.server = server;
        this.progress = progress;
        pssBytesBefore = server.pssBytes();
    }

    Report measure(Workload workload, int connections, Duration warmUp, Duration time) {
        call("warm-up", warmUp);
        Map<Long, Long> cpuBefore = server.cpuNs();
        long ownCpuBefore = ServerProcesses.cpuNs(ProcessHandle.current());
        load.startMeasuring();
        long startNs = System.nanoTime();

        call("measuring", time);

        double seconds = seconds(System.nanoTime() - startNs);
        long calls = load.results().calls();
        double ownCpu = seconds(ServerProcesses.cpuNs(ProcessHandle.current()) - ownCpuBefore);
        // The calls still in flight may be the slowest, so their latency counts.
        load.finish();
        Map<Long, Double> cpu = new LinkedHashMap<>();
        server.cpuNs().forEach((pid, ns) -> cpu.put(pid, seconds(ns - cpuBefore.getOrDefault(pid, 0L))));
        double serverCpu = cpu.values().stream().reduce(0.0, Double::sum);
        return new Report(
                workload.toString(),
                connections,
                seconds,
                calls,
                load.results().totalCalls,
                (double) calls / seconds,
                Report.Latency.of(load.results().latencyNs),
                new TreeMap<>(load.results().problems),
                load.resends(),
                load.packetsLost(),
                ownCpu,
                server.isEmpty() ? null : new Report.Server(serverCpu, cpu, pssBytesBefore, server.pssBytes()));
    }

    private void call(String phase, Duration time) {
        boolean more = true;
        for (Duration done = Duration.ZERO; more && done.compareTo(time) < 0; done = done.plus(STEP)) {
            Duration left = time.minus(done);
            long callsBefore = load.results().calls();
            more = load.run(left.compareTo(STEP) < 0 ? left : STEP);
            progress.println(phase + ": " + (load.results().calls() - callsBefore) + " calls in second "
                    + (done.toSeconds() + 1));
        }
    }

    private static double seconds(long nanos) {
        return (double) nanos / 1e9;
    }
}
