package org.nexq.plugins.ranking;

import java.util.Map;

/**
 * @param orders the order of certain categories; that of any other is the one that its scores came with
 * @param maxScores how many a player may have, over all categories and unique ids
 */
record RankingSettings(Map<Long, Order> orders, int maxScores) {
    static final RankingSettings DEFAULTS = new RankingSettings(Map.of(), 10_000);

    RankingSettings {
        if (maxScores < 1) {
            throw new IllegalArgumentException("max-scores must be at least 1");
        }
    }
}
