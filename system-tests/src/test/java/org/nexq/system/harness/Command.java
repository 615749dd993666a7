package org.nexq.system.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A process that a test has started. Its output goes to files, so it never blocks on a pipe. */
public final class Command {
    private final Process process;
    private final String line;
    private final Path out;
    private final Path err;

    /** Starts it, with its output in new files in {@code directory}. */
    public Command(ProcessBuilder builder, Path directory) {
        try {
            line = String.join(" ", builder.command());
            out = Files.createTempFile(directory, "command", ".out");
            err = Files.createTempFile(directory, "command", ".err");
            process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            process.getOutputStream().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Standard output so far. */
    public String out() {
        return read(out);
    }

    /** Standard error so far. */
    public String err() {
        return read(err);
    }

    /** Waits for the end. */
    public int exitCode() {
        Waiting.until(line + " has ended", () -> !process.isAlive());
        return process.exitValue();
    }

    /** Waits for the end, and requires exit code 0. */
    public Command succeeds() {
        return exitsWith(0);
    }

    public Command exitsWith(int code) {
        assertThat(exitCode())
                .as("the exit code of %s, which said:%n%s", line, err())
                .isEqualTo(code);
        return this;
    }

    /** Waits for the line that says that calls are served. */
    public Command awaitReady() {
        Waiting.until(line + " is ready", () -> isReady() || !process.isAlive());
        assertThat(isReady()).as("%s is ready; it said:%n%s", line, err()).isTrue();
        return this;
    }

    /** Sends SIGTERM. */
    public Command terminate() {
        process.destroy();
        return this;
    }

    /** Ends the process and its descendants at once. */
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private boolean isReady() {
        return out().lines().anyMatch(text -> text.startsWith("ready"));
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
