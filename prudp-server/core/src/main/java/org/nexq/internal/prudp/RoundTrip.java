package org.nexq.internal.prudp;

import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The resend timeout of RFC 6298, between a configured floor and ceiling. */
final class RoundTrip {
    private final long minNs;
    private final long maxNs;
    private long smoothedNs;
    private long variationNs;
    private long timeoutNs;

    RoundTrip(Timing timing) {
        minNs = timing.resendMin().toNanos();
        maxNs = timing.resendMax().toNanos();
        timeoutNs = timing.resendInitial().toNanos();
    }

    /** Takes the round trip of a packet that was sent only once (Karn's rule). */
    void sample(long roundTripNs) {
        if (smoothedNs == 0) {
            smoothedNs = roundTripNs;
            variationNs = roundTripNs / 2;
        } else {
            variationNs += (Math.abs(smoothedNs - roundTripNs) - variationNs) / 4;
            smoothedNs += (roundTripNs - smoothedNs) / 8;
        }
        // A steady path drives the variation to nothing. The margin then stays at a quarter of the floor.
        timeoutNs = Math.min(maxNs, Math.max(minNs, smoothedNs + Math.max(minNs / 4, 4 * variationNs)));
    }

    /** Doubles a timeout that has expired, until the next sample. Packets lost together double it once. */
    void backOff(long expiredNs) {
        timeoutNs = Math.max(timeoutNs, Math.min(maxNs, 2 * expiredNs));
    }

    long timeoutNs() {
        return timeoutNs;
    }

    long smoothedNs() {
        return smoothedNs;
    }

    void save(NexWriter out) {
        out.u64(smoothedNs).u64(variationNs).u64(timeoutNs);
    }

    void load(NexReader in) {
        smoothedNs = in.u64();
        variationNs = in.u64();
        timeoutNs = in.u64();
    }
}
