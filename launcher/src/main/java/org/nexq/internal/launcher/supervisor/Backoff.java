package org.nexq.internal.launcher.supervisor;

import java.time.Duration;

/**
 * Paces restarts. After a single crash the restart is immediate, and in a crash loop the wait doubles. Old crashes stop
 * counting, so a call that crashes every worker causes outages of a few seconds at most.
 */
final class Backoff {
    private static final int FREE_CRASHES = 5;
    private static final int MOST_DOUBLINGS = 6;
    private static final long FIRST_WAIT_NS = Duration.ofMillis(250).toNanos();
    private static final long DECAY_PER_FAILURE_NS = Duration.ofSeconds(5).toNanos();

    private double failures;
    private long lastFailureNs;
    private long waitNs;

    /** Notes the end of a process that had started, and returns the wait before the next start. */
    Duration crashed(long nowNs) {
        double decayed = (double) (nowNs - lastFailureNs) / DECAY_PER_FAILURE_NS;
        return countFailure(failures == 0 ? 0 : Math.max(0, failures - decayed), nowNs);
    }

    /** Notes a failure to start. The next try will likely fare no better, so it always waits, and longer each time. */
    Duration failedToStart(long nowNs) {
        return countFailure(Math.max(failures, FREE_CRASHES), nowNs);
    }

    boolean mayStart(long nowNs) {
        return waitNs == 0 || nowNs - lastFailureNs >= waitNs;
    }

    private Duration countFailure(double earlier, long nowNs) {
        failures = Math.min(earlier + 1, FREE_CRASHES + 1 + MOST_DOUBLINGS);
        int doublings = (int) Math.ceil(failures) - FREE_CRASHES - 1;
        waitNs = doublings < 0 ? 0 : FIRST_WAIT_NS << doublings;
        lastFailureNs = nowNs;
        return Duration.ofNanos(waitNs);
    }
}
