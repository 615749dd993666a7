package org.nexq.internal.launcher.bench;

/** When each call is due: at a fixed rate from the first, however late any is sent, or at once if the rate is 0. */
final class Schedule {
    private final int rate;
    private boolean running;
    private long startNs;
    private long sent;

    Schedule(int rate) {
        this.rate = rate;
    }

    /** Starts the schedule anew, so that overdue calls are not sent. */
    void restart() {
        running = false;
    }

    long nextDueNs(long nowNs) {
        if (!running) {
            running = true;
            startNs = nowNs;
            sent = 0;
        }
        return rate == 0 ? nowNs : startNs + (long) (sent * 1e9 / rate);
    }

    void advance() {
        sent++;
    }
}
