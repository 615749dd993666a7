package org.nexq.internal.launcher.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.nexq.internal.process.Failure;

/** What a server uses, counted over the processes named and all that they have started. */
final class ServerProcesses {
    private final List<ProcessHandle> roots;

    ServerProcesses(List<Long> pids) {
        roots = pids.stream()
                .map(pid -> ProcessHandle.of(pid).orElseThrow(() -> Failure.usage("There is no process " + pid + ".")))
                .toList();
    }

    static long cpuNs(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
    }

    boolean isEmpty() {
        return roots.isEmpty();
    }

    /** Returns the CPU time so far, by process id. */
    Map<Long, Long> cpuNs() {
        Map<Long, Long> byPid = new LinkedHashMap<>();
        all().forEach(process -> byPid.put(process.pid(), cpuNs(process)));
        return byPid;
    }

    /** Returns the proportional set size, which counts a shared page once over all its users; 0 off Linux. */
    long pssBytes() {
        return all().mapToLong(ServerProcesses::pssBytes).sum();
    }

    private Stream<ProcessHandle> all() {
        return roots.stream()
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .distinct();
    }

    private static long pssBytes(ProcessHandle process) {
        try {
            return Files.readAllLines(Path.of("/proc/" + process.pid() + "/smaps_rollup")).stream()
                    .filter(line -> line.startsWith("Pss:"))
                    .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException goneOrNotLinux) {
            return 0;
        }
    }
}
