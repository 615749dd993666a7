package org.nexq.plugins.ranking2;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;

/** A row of {@code ranking2_scores}. A new score gets a new id, so among equals the lower id was there first. */
record Score(long id, long pid, long uniqueId, long value, long misc, Instant updated) {
    static final String SELECT = "SELECT id, pid, unique_id, score, misc, updated FROM ranking2_scores WHERE ";

    static Map<Long, Score> byId(Sql sql, List<Leaderboard.Rank> ranks) {
        return sql
                .query(
                        SELECT + "id IN (?)",
                        ranks.stream().map(rank -> rank.entry().id()).toList())
                .list(Score.class)
                .stream()
                .collect(Collectors.toMap(Score::id, score -> score));
    }
}
