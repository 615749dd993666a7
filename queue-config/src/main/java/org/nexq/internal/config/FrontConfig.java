package org.nexq.internal.config;

import java.util.List;

/** The {@code front} section: the JVM that the supervisor starts for the front. */
public record FrontConfig(
        @Setting(value = "1GiB", bytes = true, min = 16 << 20)
        long heap,

        @Setting("[]") List<String> jvmOptions) {}
