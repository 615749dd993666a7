package org.nexq.internal.config;

/** The {@code queue} section. */
public record QueueConfig(
        @Setting(value = "256MiB", bytes = true, min = 1 << 20)
        long maxBytes) {}
