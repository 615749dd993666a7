package org.nexq.plugins.ranking2;

import java.util.Map;

/**
 * @param maxScores how many a player may have, over all categories and seasons
 * @param maxScoresPerCategory how many a player may have in one season of a category, each under another unique id
 */
record Ranking2Settings(
        Map<Long, Category> categories, Map<Long, Chart> charts, int maxScores, int maxScoresPerCategory) {
    static final Ranking2Settings DEFAULTS = new Ranking2Settings(Map.of(), Map.of(), 10_000, 16);
    static final int MAX_UNIQUE_IDS = 64;

    /** Bins of one width, from a score on. */
    record Chart(long category, long lowest, long width, int bins) {
        Chart {
            Category.require("lowest", lowest, 0, Category.MAX_SCORE);
            Category.require("width", width, 1, Category.MAX_SCORE);
            Category.require("bins", bins, 1, 100);
        }
    }

    Ranking2Settings {
        categories.keySet().forEach(id -> Category.require("a category", id, 0, Category.MAX_SCORE));
        Category.require("max-scores", maxScores, 1, Integer.MAX_VALUE);
        Category.require("max-scores-per-category", maxScoresPerCategory, 1, MAX_UNIQUE_IDS);
    }

    Category category(long id) {
        return categories.getOrDefault(id, Category.UNDESCRIBED);
    }
}
