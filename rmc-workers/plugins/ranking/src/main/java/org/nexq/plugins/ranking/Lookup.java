package org.nexq.plugins.ranking;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;

/** One request's reading of one category, from one snapshot of the store. */
record Lookup(Sql sql, long category, OrderParam param) {
    /** Keeps a selection small even if many players share one unique id. */
    private static final int MAX_SELECTED = 10_000;

    private static final long LAST_ID = (1L << 39) - 1;

    Leaderboard board() {
        return Boards.TABLES.board(sql, param.board(category));
    }

    List<Score> ofPlayers(Collection<Long> pids) {
        return select("pid IN (?)", pids);
    }

    /** The id 0 means none, and so names no score. */
    List<Score> ofUniqueIds(Collection<Long> uniqueIds) {
        return select("unique_id <> 0 AND unique_id IN (?)", uniqueIds);
    }

    private List<Score> select(String condition, Collection<Long> values) {
        return sql
                .query(Score.SELECT + condition + " AND category = ? LIMIT ?", values, category, MAX_SELECTED)
                .list(Score.class)
                .stream()
                .filter(score -> score.boards().contains(param.board(category)))
                .toList();
    }

    RankingResult range(Leaderboard leaderboard, int length) {
        return RankingResult.of(sql, leaderboard.range(param.offset(), length, param.ties()), leaderboard.size());
    }

    /** Returns the page around the best of these scores. */
    RankingResult around(Leaderboard leaderboard, List<Score> scores) {
        return RankingResult.of(
                sql,
                scores.stream()
                        .map(Score::entry)
                        .min(Comparator.naturalOrder())
                        .map(entry -> leaderboard.around(entry, param.length(), param.ties()))
                        .orElse(List.of()),
                leaderboard.size());
    }

    /** Returns just these scores, each with its rank. */
    RankingResult only(Leaderboard leaderboard, List<Score> scores) {
        return RankingResult.of(
                sql, leaderboard.ranksOf(scores.stream().map(Score::entry).toList(), param.ties()), leaderboard.size());
    }

    Optional<Score> scoreAt(long offset) {
        return Boards.scoreAt(sql, param.board(category), offset);
    }

    /** Returns the rank that a score would get if it were uploaded now. */
    long rankOf(long score) {
        return scoreAt(0)
                .map(best -> board().rankOf(best.order().entry(score, LAST_ID), param.ties()))
                .orElse(1L);
    }
}
