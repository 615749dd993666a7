package org.nexq.plugins.ranking;

import org.nexq.api.store.Leaderboard;

/** Which end of a category's scores is the better one. */
public enum Order {
    ASCENDING,
    DESCENDING;

    Order reversed() {
        return this == ASCENDING ? DESCENDING : ASCENDING;
    }

    Leaderboard.Entry entry(long score, long id) {
        return Leaderboard.Entry.of(score, this == ASCENDING, id);
    }
}
