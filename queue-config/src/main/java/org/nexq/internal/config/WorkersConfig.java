package org.nexq.internal.config;

import java.time.Duration;
import java.util.List;

/** The {@code workers} section: the size of the default pool, and what holds for the workers of every pool. */
public record WorkersConfig(
        @Setting(max = PoolConfig.MAX_WORKERS) int min,
        @Setting(max = PoolConfig.MAX_WORKERS) int max,
        @Setting(value = "64", max = 4096) int threads,
        @Setting("30s") Duration callTimeout,
        @Setting("10s") Duration freezeTimeout,
        @Setting("60s") Duration startTimeout,

        @Setting(value = "512MiB", bytes = true, min = 16 << 20)
        long heap,

        @Setting("[]") List<String> jvmOptions,
        @Setting(value = "0", min = 0) long recycleCalls,
        @Setting(value = "0", bytes = true, min = 0) long recycleMemory,
        @Setting("20ms") Duration scaleUpDelay,
        @Setting("30s") Duration scaleDownAfter) {
    public WorkersConfig {
        min = PoolConfig.minOr(2, min, max);
        max = PoolConfig.maxOr(4, min, max);
    }
}
