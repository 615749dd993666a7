package org.nexq.plugins.ranking;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;
import org.nexq.model.Pid;
import org.nexq.model.Revision;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.WritesRevision;

/**
 * A page of a leaderboard.
 *
 * @param total how many scores the whole leaderboard has
 * @param since the start of the time that it covers
 */
public record RankingResult(List<Rank> ranks, @U32 long total, DateTime since) {
    private static final DateTime ALL_TIME = DateTime.of(Instant.parse("2000-01-01T00:00:00Z"));

    /** One score with its rank, and its player's common data. */
    @WritesRevision(value = 1, since = "3.6")
    @WritesRevision(value = 0, since = "4.0")
    public record Rank(
            @Pid long pid,
            @U64 long uniqueId,
            @U32 long rank,
            @U32 long category,
            @U32 long score,
            byte[] groups,
            @U64 long param,
            byte[] commonData,
            @Revision(value = 1, orSince = "4.0") DateTime updated) {}

    private record Listed(Score score, byte @Nullable [] commonData) {}

    /** Fills in the scores and common data for the ranks. */
    static RankingResult of(Sql sql, List<Leaderboard.Rank> page, long total) {
        Map<Long, Long> ranks =
                page.stream().collect(Collectors.toMap(rank -> rank.entry().id(), Leaderboard.Rank::rank));
        String select = "SELECT " + Score.COLUMNS + ", data FROM ranking_scores"
                + " LEFT JOIN ranking_common_data USING (pid, unique_id) WHERE id IN (?)";
        List<Rank> listed = sql.query(select, ranks.keySet()).list(Listed.class).stream()
                .sorted(Comparator.comparing(row -> row.score().entry()))
                .map(row -> rank(
                        row.score(),
                        Objects.requireNonNull(ranks.get(row.score().id())),
                        row.commonData()))
                .toList();
        return new RankingResult(listed, total, ALL_TIME);
    }

    private static Rank rank(Score score, long rank, byte @Nullable [] commonData) {
        return new Rank(
                score.pid(),
                score.uniqueId(),
                rank,
                score.category(),
                score.value(),
                score.groups(),
                score.param(),
                commonData == null ? new byte[0] : commonData,
                DateTime.of(score.updated()));
    }
}
