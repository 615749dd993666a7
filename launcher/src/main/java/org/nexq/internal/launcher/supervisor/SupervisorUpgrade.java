package org.nexq.internal.launcher.supervisor;

import com.sun.jna.Native;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.process.StateDirectory;

/**
 * What a supervisor passes on when it executes the start script of the installation that serves. The process stays the same, and so do
 * its children, its lock and its socket. A later release must be able to read this.
 */
public record SupervisorUpgrade(
        int generation,
        int lastGeneration,
        InheritedProcess.Pipes front,
        List<InheritedProcess.Pipes> leavingFronts,
        List<Pool> pools) {
    record Pool(String name, int size, boolean fixed, List<InheritedProcess.Pipes> workers) {}

    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    public static SupervisorUpgrade parse(String json) throws IOException {
        return ControlProtocol.MAPPER.readValue(json, SupervisorUpgrade.class);
    }

    /** Loads the native code that {@link #execute} needs, since the operator may delete this installation before then. */
    static void prepare() {
        Objects.requireNonNull(Posix.LIBC);
    }

    static InheritedProcess.Pipes pipesTo(long pid) throws IOException {
        Map<String, Integer> own = new HashMap<>();
        targets().forEach((descriptor, target) -> own.put(target, descriptor));
        Integer input = own.get(
                Files.readSymbolicLink(Path.of("/proc/" + pid + "/fd/0")).toString());
        Integer output = own.get(
                Files.readSymbolicLink(Path.of("/proc/" + pid + "/fd/1")).toString());
        if (input == null || output == null) {
            throw new IOException("the pipes to process " + pid + " are gone");
        }
        return new InheritedProcess.Pipes(pid, input, output);
    }

    /** Returns only by throwing. */
    void execute(Generation serving, StateDirectory state) throws IOException {
        Set<Integer> kept = new HashSet<>(List.of(0, 1, 2));
        Stream.concat(Stream.of(List.of(front), leavingFronts), pools.stream().map(Pool::workers))
                .flatMap(List::stream)
                .forEach(child -> kept.addAll(List.of(child.input(), child.output())));
        targets().forEach((descriptor, target) -> {
            boolean stays = kept.contains(descriptor) || target.endsWith("/locks/server");
            Posix.LIBC.fcntl(descriptor, Posix.F_SETFD, stays ? 0 : Posix.FD_CLOEXEC);
        });
        String command = serving.binaries().command().toString();
        Posix.LIBC.execve(
                command,
                new String[] {
                    command,
                    "run",
                    "--dir",
                    state.toString(),
                    "--resume",
                    ControlProtocol.MAPPER.writeValueAsString(this)
                },
                serving.environment().entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toArray(String[]::new));
        throw new IOException("executing " + command + " failed with error " + Native.getLastError());
    }

    private static Map<Integer, String> targets() throws IOException {
        Map<Integer, String> targets = new HashMap<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(DESCRIPTORS)) {
            for (Path link : links) {
                try {
                    targets.put(
                            Integer.valueOf(link.toFile().getName()),
                            Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // Another thread has closed it.
                }
            }
        }
        return targets;
    }
}
