package org.nexq.system.harness;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Signals, by process id. */
public final class Processes {
    private Processes() {}

    /** Sends a signal such as {@code STOP}, and returns whether anyone took it. A negative pid is a process group. */
    public static boolean signal(long pid, String name) {
        try {
            return new ProcessBuilder("sh", "-c", "kill -s " + name + " -- " + pid)
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL at once, and returns whether the process was there to take it. */
    public static boolean kill(long pid) {
        return ProcessHandle.of(pid).map(ProcessHandle::destroyForcibly).orElse(false);
    }

    /** A process that has ended but was not yet reaped has no command, and does not count. */
    public static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    public static void awaitGone(long pid) {
        Waiting.until("process " + pid + " has ended", () -> !isRunning(pid));
    }
}
