package org.nexq.internal.front.dispatch;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Registration;

/** A worker's process, as far as the front can see it: not when it is the front's own, or in another pid namespace. */
final class WorkerProcess {
    /** Start times are worked out from the boot time, which moves when the clock is set. */
    private static final long START_TOLERANCE_MS = 2000;

    private final @Nullable ProcessHandle handle;

    WorkerProcess(Registration worker) {
        handle = ProcessHandle.of(worker.pid())
                .filter(found -> !found.equals(ProcessHandle.current()))
                .filter(found -> Math.abs(Registration.startOf(found) - worker.startedAtMs()) <= START_TOLERANCE_MS)
                .orElse(null);
    }

    /** A zombie counts as alive to the JDK, but has no command line. */
    boolean seenRunning() {
        return handle != null && handle.isAlive() && handle.info().commandLine().isPresent();
    }

    /** Says whether the signal was sent. */
    boolean kill() {
        return handle != null && handle.destroyForcibly();
    }
}
