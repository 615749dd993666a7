package org.nexq.internal.config;

import java.util.List;
import java.util.Locale;

/**
 * A pool of workers.
 *
 * @param plugins empty for all; the default pool runs every plugin that no other pool takes
 * @param games empty for all
 */
public record PoolConfig(
        @Setting("[]") List<String> plugins,
        @Setting("[]") List<String> games,
        @Setting(max = MAX_WORKERS) int min,
        @Setting(max = MAX_WORKERS) int max,
        @Setting("false") boolean exclusive) {
    public static final String DEFAULT = "default";

    public static final int MAX_WORKERS = 256;

    public PoolConfig {
        games = games.stream().map(game -> game.toLowerCase(Locale.ROOT)).toList();
        InvalidKey.require(!exclusive || min <= 1, "min", "must be 1 in an exclusive pool");
        min = minOr(1, min, max);
        max = exclusive ? 1 : maxOr(2, min, max);
    }

    boolean covers(String game, String plugin) {
        return (games.isEmpty() || games.contains(game)) && (plugins.isEmpty() || plugins.contains(plugin));
    }

    /** A pool that names the game comes before one that names only the plugin. */
    int precedence() {
        return (games.isEmpty() ? 0 : 2) + (plugins.isEmpty() ? 0 : 1);
    }

    /** What it names, each in the words of a message. */
    List<String> members() {
        if (games.isEmpty() || plugins.isEmpty()) {
            return games.isEmpty()
                    ? plugins
                    : games.stream().map(game -> "the game " + game).toList();
        }
        return games.stream()
                .flatMap(game -> plugins.stream().map(plugin -> plugin + " of " + game))
                .toList();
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
