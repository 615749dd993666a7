package org.nexq.plugins.ranking2;

import org.nexq.model.U32;
import org.nexq.model.U8;

/** The rank that a score would have, on a leaderboard of this {@code size}. */
public record Estimate(
        @U32 long rank,
        @U32 long size,
        @U32 long score,
        @U32 long category,
        int season,
        @U8 int samplingRate) {
    /** Asks for one. */
    public record Param(
            @U32 long category, @U8 int seasonsBack, @U32 long score) {}
}
