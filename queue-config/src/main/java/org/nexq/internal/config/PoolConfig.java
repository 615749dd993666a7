package org.nexq.internal.config;

import java.util.List;

/**
 * A pool of workers.
 *
 * @param plugins empty for the default pool, which runs every plugin that no other pool names
 */
public record PoolConfig(
        @Setting("[]") List<String> plugins,
        @Setting(max = MAX_WORKERS) int min,
        @Setting(max = MAX_WORKERS) int max,
        @Setting("false") boolean exclusive) {
    public static final String DEFAULT = "default";

    public static final int MAX_WORKERS = 256;

    public PoolConfig {
        InvalidKey.require(!exclusive || min <= 1, "min", "must be 1 in an exclusive pool");
        min = minOr(1, min, max);
        max = exclusive ? 1 : maxOr(2, min, max);
    }

    /** A bound that is absent arrives as 0. It takes its default, or follows the other bound. */
    static int minOr(int fallback, int min, int max) {
        InvalidKey.require(max == 0 || min <= max, "min", "must not be above max (" + max + ")");
        return min > 0 ? min : max > 0 ? Math.min(fallback, max) : fallback;
    }

    static int maxOr(int fallback, int min, int max) {
        return max > 0 ? max : Math.max(fallback, min);
    }
}
