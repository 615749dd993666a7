package org.nexq.plugins.ranking;

import java.util.Comparator;

/** A score's place in the order of a leaderboard. */
record Entry(long sortKey, long scoreId) {
    static final Comparator<Entry> BEST_FIRST =
            Comparator.comparingLong(Entry::sortKey).thenComparingLong(Entry::scoreId);
}
