package org.nexq.internal.front.transport;

import java.util.concurrent.TimeUnit;

/**
 * Spaces the front's turns out while many players call at once. Waking the front and a worker costs several times what
 * a call does, so calls that share a turn are far cheaper. A few busy clients never start the pacing: they wait for
 * each reply, and would only be slowed.
 */
public final class TurnPacer {
    private static final long PERIOD_NS = TimeUnit.MICROSECONDS.toNanos(350);
    private static final long WINDOW_NS = TimeUnit.MILLISECONDS.toNanos(20);

    /**
     * Pacing starts when this many connections call in one window. That is at least 2,500 calls a second, or about one
     * for each period.
     */
    private static final int MIN_CALLERS = 50;

    private int window = 1;
    private long windowStartNs;
    private int callers;
    private boolean pacing;
    private long turnStartNs;

    /** Takes the window in which a connection last called, and returns the present one. */
    int onCall(int lastWindow) {
        callers += lastWindow == window ? 0 : 1;
        return window;
    }

    public void onTurn(long nowNs) {
        turnStartNs = nowNs;
        if (nowNs - windowStartNs >= WINDOW_NS) {
            pacing = callers >= MIN_CALLERS && nowNs - windowStartNs < 2 * WINDOW_NS;
            callers = 0;
            window++;
            windowStartNs = nowNs;
        }
    }

    public boolean isPacing() {
        return pacing;
    }

    /** How long the next turn should wait, whatever arrives meanwhile. It may be negative. */
    public long pauseNs(long nowNs) {
        return turnStartNs + PERIOD_NS - nowNs;
    }
}
