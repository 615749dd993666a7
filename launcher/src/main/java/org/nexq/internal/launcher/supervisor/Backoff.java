package org.nexq.internal.launcher.supervisor;

import java.time.Duration;

/**
 * Paces restarts. A crash now and then is mended at once; in a crash loop the wait doubles. Time forgives crashes, so
 * a call that kills every worker that it meets costs a start every few seconds, and no longer outage than that.
 */
final class Backoff {
    private static final int FREE_CRASHES = 5;
    private static final int MOST_DOUBLINGS = 6;
    private static final long FIRST_WAIT_NS = Duration.ofMillis(250).toNanos();
    private static final long FORGIVE_ONE_NS = Duration.ofSeconds(5).toNanos();

    private double strikes;
    private long lastStrikeNs;
    private long waitNs;

    /** Notes the end of a process that had started, and returns the wait before the next start. */
    Duration crashed(long nowNs) {
        double forgiven = (double) (nowNs - lastStrikeNs) / FORGIVE_ONE_NS;
        return strike(strikes == 0 ? 0 : Math.max(0, strikes - forgiven), nowNs);
    }

    /** Notes a failure to start. The next try will likely fare no better, so it always waits, and longer each time. */
    Duration failedToStart(long nowNs) {
        return strike(Math.max(strikes, FREE_CRASHES), nowNs);
    }

    boolean mayStart(long nowNs) {
        return waitNs == 0 || nowNs - lastStrikeNs >= waitNs;
    }

    private Duration strike(double earlier, long nowNs) {
        strikes = Math.min(earlier + 1, FREE_CRASHES + 1 + MOST_DOUBLINGS);
        int doublings = (int) Math.ceil(strikes) - FREE_CRASHES - 1;
        waitNs = doublings < 0 ? 0 : FIRST_WAIT_NS << doublings;
        lastStrikeNs = nowNs;
        return Duration.ofNanos(waitNs);
    }
}
