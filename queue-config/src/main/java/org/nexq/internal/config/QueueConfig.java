package org.nexq.internal.config;

import java.time.Duration;

/** The {@code queue} section. */
public record QueueConfig(
        @Setting(value = "256MiB", bytes = true, min = 2 << 20)
        long maxBytes,

        @Setting(value = "64MiB", bytes = true, min = 0) long historyBytes,
        @Setting(value = "0s", min = 0) Duration spin) {}
