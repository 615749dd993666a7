package org.nexq.internal.prudp;

import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * Decides when a connection's next DATA packet may leave. A console's inbox holds about four packets, so only a burst
 * leaves at once; each further packet leaves when an ack makes room or after one pacing interval, whichever comes
 * first.
 */
final class SendBudget {
    private final int burst;
    private final int maxWindow;
    private final long paceNs;
    private int window;
    private long nextPacedNs = Long.MIN_VALUE;
    /**
     * When the inbox will have no unreliable packets left. They get no ack, so each is assumed to take one pacing
     * interval.
     */
    private long drainedNs = Long.MIN_VALUE;

    SendBudget(Timing timing) {
        burst = timing.burst();
        maxWindow = Math.max(burst, timing.maxInFlight());
        paceNs = timing.pace().toNanos();
        window = maxWindow;
    }

    /** Whether the cap on packets in flight leaves room for a new one. A resend needs none. */
    boolean hasRoom(int inFlight) {
        return inFlight < window;
    }

    /** Whether a packet may leave now, while {@code others} are unacknowledged. */
    boolean allows(int others, long nowNs) {
        return nowNs >= nextPacedNs || (others < burst && drainedNs <= nowNs + (burst - others - 1) * paceNs);
    }

    /** When a packet may leave even if no ack arrives. */
    long nextPacedNs() {
        return nextPacedNs;
    }

    void onSent(DeliveryClass delivery, long nowNs) {
        nextPacedNs = nowNs + paceNs;
        if (delivery == DeliveryClass.UNRELIABLE) {
            drainedNs = Math.max(drainedNs, nowNs) + paceNs;
        }
    }

    void onAcknowledged() {
        window = Math.min(maxWindow, window + 1);
    }

    void onLoss() {
        window = Math.max(burst, window / 2);
    }

    void save(NexWriter out) {
        out.s32(window).u64(nextPacedNs).u64(drainedNs);
    }

    void load(NexReader in) {
        window = Math.min(maxWindow, in.s32());
        nextPacedNs = in.u64();
        drainedNs = in.u64();
    }
}
