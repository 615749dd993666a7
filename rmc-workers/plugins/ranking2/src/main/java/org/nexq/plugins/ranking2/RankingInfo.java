package org.nexq.plugins.ranking2;

import java.util.List;
import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** A page of a leaderboard, and how many scores are {@code ranked} on the whole of it. */
public record RankingInfo(
        List<Rank> ranks, @U32 long lowestRank, @U32 long ranked, int season) {
    /** One score with its rank. */
    public record Rank(
            @U64 long misc,
            @U64 long uniqueId,
            @Pid long pid,
            @U32 long rank,
            @U32 long score,
            CommonData commonData) {}
}
