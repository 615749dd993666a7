package org.nexq.internal.launcher.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.launcher.process.Supervised;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;

/** A JVM that the supervisor started: its output, its signals and the way it ended. */
final class ChildProcess {
    private static final int KILLED = 128 + 9;
    static final Duration DUMP_TIME = Duration.ofSeconds(1);

    /** How the JVM begins its own report, just before it runs the command of {@code OnOutOfMemoryError}. */
    private static final String OUT_OF_MEMORY = "# java.lang.OutOfMemoryError";

    private final Process process;
    private final Optional<ProcessHandle> handle;
    private final String name;
    private final long startedNs = System.nanoTime();
    private final CompletableFuture<Void> outputEnded = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;
    private volatile boolean opened;
    private volatile boolean left;
    private volatile boolean outOfMemory;
    private volatile @Nullable String failure;
    private volatile @Nullable String firstLine;
    private @Nullable Long killAtNs;

    private ChildProcess(Process process, String role) {
        name = role.equals("front") ? role : role + "-" + process.pid();
        this.process = process;
        handle = ProcessHandle.of(process.pid());
        // A process that a plugin started may hold the pipe open for longer.
        ended = process.onExit().thenCompose(exited -> outputEnded.completeOnTimeout(null, 1, TimeUnit.SECONDS));
    }

    /** Starts a child. Another thread calls {@code onChange} when it has opened, run out of memory or ended. */
    static ChildProcess start(
            Generation generation, List<String> arguments, long heapBytes, List<String> jvmOptions, Runnable onChange) {
        List<String> command =
                new ArrayList<>(List.of(generation.binaries().script().toString(), "--supervised"));
        command.addAll(arguments);
        List<String> flags = new ArrayList<>(List.of("-Xmx" + heapBytes / 1024 + "k"));
        flags.addAll(jvmOptions);
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(generation.environment());
        builder.environment().put("NEXQ_CHILD_OPTS", String.join("\n", flags));
        ChildProcess child;
        try {
            child = new ChildProcess(builder.start(), arguments.get(0));
        } catch (IOException e) {
            throw Failure.runtime("Cannot start a " + arguments.get(0), e);
        }
        return child.watch(onChange);
    }

    /** Takes over a child that had opened before the supervisor's upgrade. */
    static ChildProcess inherit(InheritedProcess.Pipes pipes, String role, Runnable onChange) throws IOException {
        ChildProcess child = new ChildProcess(new InheritedProcess(pipes), role);
        child.opened = true;
        return child.watch(onChange);
    }

    private ChildProcess watch(Runnable onChange) {
        ended.thenRun(onChange);
        Threads.startDaemon("output-" + pid(), () -> relayOutput(onChange));
        return this;
    }

    long pid() {
        return process.pid();
    }

    Duration age(long nowNs) {
        return Duration.ofNanos(nowNs - startedNs);
    }

    boolean hasOpened() {
        return opened;
    }

    boolean hasLeft() {
        return left;
    }

    boolean ranOutOfMemory() {
        return outOfMemory;
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    /** Whether it has been told to stop, so that its exit is expected. */
    boolean isRetired() {
        return killAtNs != null;
    }

    /** Asks it to leave cleanly, and gives it until {@code grace} has passed. */
    void stop(Duration grace, long nowNs) {
        if (!isRetired()) {
            handle.ifPresent(ProcessHandle::destroy); // Process.destroy would close its pipes too.
        }
        expectEnd(grace, nowNs);
    }

    /** Has the JVM print its threads, which needs neither heap nor a Java thread, and kills it soon after. */
    void dumpThreadsAndKill(long nowNs) {
        try {
            if (process.isAlive()) {
                new ProcessBuilder("sh", "-c", "kill -QUIT " + pid()).start();
            }
            expectEnd(DUMP_TIME, nowNs);
        } catch (IOException e) {
            expectEnd(Duration.ZERO, nowNs);
        }
    }

    /** Gives it until {@code grace} has passed to end by itself, unless an earlier deadline stands. */
    void expectEnd(Duration grace, long nowNs) {
        long deadlineNs = nowNs + grace.toNanos();
        if (killAtNs == null || deadlineNs - killAtNs < 0) {
            killAtNs = deadlineNs;
        }
    }

    void killIfOverdue(long nowNs) {
        if (killAtNs != null && nowNs - killAtNs >= 0) {
            handle.ifPresent(ProcessHandle::destroyForcibly);
        }
    }

    /** Whether a child that exited before it registered did so because its start failed. */
    boolean failedToStart() {
        return failure != null || (!opened && process.exitValue() != KILLED);
    }

    /** Returns the failure that a child reported before it exited, or else one that says how it exited. */
    Failure failure(String subject) {
        int code = process.exitValue();
        if (failure != null) {
            return new Failure(code == Failure.USAGE ? code : Failure.RUNTIME, failure, null);
        }
        String how = code > 128 ? "was ended by signal " + (code - 128) : "exited with code " + code;
        // A JVM that rejects one of its flags says so first.
        String cause = !opened && code <= 128 && firstLine != null ? " (" + firstLine + ")" : "";
        return Failure.runtime(subject + " " + how + cause + ".");
    }

    private void relayOutput(Runnable onChange) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.endsWith(Supervised.OPENED)) {
                    opened = true;
                    onChange.run();
                } else if (line.endsWith(Supervised.LEFT)) {
                    left = true;
                } else if (line.contains(Supervised.FAILED)) {
                    failure = line.substring(line.indexOf(Supervised.FAILED) + Supervised.FAILED.length());
                } else {
                    relay(line, onChange);
                }
            }
        } catch (IOException e) {
            // The pipe closed with the process.
        } finally {
            outputEnded.complete(null);
        }
    }

    private void relay(String line, Runnable onChange) {
        if (firstLine == null && !line.startsWith("Picked up ")) {
            firstLine = line;
        }
        if (line.startsWith(OUT_OF_MEMORY)) {
            outOfMemory = true;
            onChange.run();
        }
        Logging.relay(name, line);
    }
}
