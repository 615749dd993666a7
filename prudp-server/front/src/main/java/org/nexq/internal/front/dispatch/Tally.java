package org.nexq.internal.front.dispatch;

/** The calls that have ended on a worker, or on a whole pool. */
final class Tally {
    long calls;
    long errors;
    long queueDelayNs;
    long latencyNs;

    void add(boolean failed, long delayNs, long elapsedNs) {
        calls++;
        errors += failed ? 1 : 0;
        queueDelayNs += delayNs;
        latencyNs += elapsedNs;
    }
}
