package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The {@code prudp} section: timers and the send budget. */
public record PrudpConfig(
        @Setting("10s") Duration pingAfter,
        @Setting("20s") Duration closeAfter,
        @Setting(value = "3", max = 1024) int burst,
        @Setting(value = "16ms", min = 0) Duration pace,
        @Setting(value = "32", max = 1024) int maxInFlight,
        @Setting("500ms") Duration resendInitial,
        @Setting("200ms") Duration resendMin,
        @Setting("1s") Duration resendMax,
        @Setting(value = "4ms", min = 0) Duration ackDelay) {
    public PrudpConfig {
        require(
                closeAfter.compareTo(pingAfter) > 0,
                "close-after",
                "must be longer than prudp.ping-after (" + Units.format(pingAfter) + ")");
        require(maxInFlight >= burst, "max-in-flight", "must be at least prudp.burst (" + burst + ")");
        require(
                resendMax.compareTo(resendMin) >= 0,
                "resend-max",
                "must be at least prudp.resend-min (" + Units.format(resendMin) + ")");
        resendInitial = Collections.min(List.of(resendMax, Collections.max(List.of(resendMin, resendInitial))));
    }
}
