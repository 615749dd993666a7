package org.nexq.plugins.ranking;

import org.nexq.api.store.Leaderboard.Ties;
import org.nexq.model.U32;
import org.nexq.model.U8;

/**
 * Which part of a category a player asks for.
 *
 * @param groupIndex which of a score's groups to compare with {@code groupValue}, or 255 for none
 * @param timeScope ignored, since every scope covers all time
 */
public record OrderParam(
        @U8 Ties ties,
        @U8 int groupIndex,
        @U8 int groupValue,
        @U8 int timeScope,
        @U32 long offset,
        @U8 int length) {
    private static final int NO_GROUP = 255;

    long board(long category) {
        return groupIndex == NO_GROUP ? Boards.id(category) : Boards.id(category, groupIndex, groupValue);
    }
}
