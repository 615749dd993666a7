package org.nexq.internal.launcher.inspect.trace;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.LaneTail;

/**
 * Converts between the wall clock and the {@link System#nanoTime()} of the newest run, by which a trace is ordered
 * since nobody can set it. A server that is not running may have run before the machine last booted.
 */
final class TraceClock {
    private boolean running;
    private @Nullable Instant lastRunsOrigin;

    void setRunning(boolean running) {
        this.running = running;
    }

    /** Takes note of a lane of the newest run. */
    void calibrate(LaneTail lane) {
        lastRunsOrigin = lane.wallTime(0);
    }

    /** The present. All that a stopped server has left lies before it. */
    long nowNs() {
        return running ? System.nanoTime() : Long.MAX_VALUE;
    }

    /** A lane's own note of the wall clock is out of date if the clock has been set since. */
    Instant wallTime(LaneTail lane, long timestampNs) {
        return running ? origin().plusNanos(timestampNs) : lane.wallTime(timestampNs);
    }

    /** The result is before the present, even if the clock has been set back. */
    long nanoTime(Instant past) {
        return Math.min(Duration.between(origin(), past).toNanos(), nowNs() - 1);
    }

    private Instant origin() {
        return running || lastRunsOrigin == null ? Instant.now().minusNanos(System.nanoTime()) : lastRunsOrigin;
    }
}
