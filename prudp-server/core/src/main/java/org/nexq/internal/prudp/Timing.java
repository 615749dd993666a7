package org.nexq.internal.prudp;

import java.time.Duration;

/**
 * When things happen.
 *
 * @param pingAfter silence before the first ping
 * @param closeAfter silence before the close, and the longest that a reliable packet may go unacknowledged
 * @param burst how many DATA packets may be unacknowledged before pacing starts
 * @param pace the gap between packets beyond the burst
 * @param maxInFlight the cap on unacknowledged packets; loss halves it for a while
 * @param resendInitial the resend timeout until a round trip has been measured
 * @param resendMin the floor of the resend timeout
 * @param resendMax the ceiling of the resend timeout, backed off or not
 * @param ackDelay how long a v1 server's ack may wait to share the reply's datagram
 */
public record Timing(
        Duration pingAfter,
        Duration closeAfter,
        int burst,
        Duration pace,
        int maxInFlight,
        Duration resendInitial,
        Duration resendMin,
        Duration resendMax,
        Duration ackDelay) {

    public static final Timing DEFAULT = new Timing(
            Duration.ofSeconds(10),
            Duration.ofSeconds(20),
            3,
            Duration.ofMillis(16),
            32,
            Duration.ofMillis(500),
            Duration.ofMillis(200),
            Duration.ofSeconds(1),
            Duration.ofMillis(4));
}
