package org.nexq.plugins.rankinglegacy;

import org.nexq.api.store.Leaderboard;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** Which of a score's two values to rank by, and how. No source says what the last four fields mean. */
public record OrderParam(
        @U8 int index,
        boolean descending,
        Leaderboard.@U8 Ties ties,
        @U8 int unknown1,
        @U8 int unknown2,
        @U8 int unknown3,
        @U32 long unknown4) {
    /** Refuses an index other than 0 or 1. */
    public OrderParam {
        if (index >= Score.VALUES) {
            throw new IllegalArgumentException("a score has two values");
        }
    }
}
