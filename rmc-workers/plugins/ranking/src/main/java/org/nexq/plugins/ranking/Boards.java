package org.nexq.plugins.ranking;

import java.util.Optional;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;

/** The plugin's leaderboards: one for each category, and one for each of its groups. */
final class Boards {
    static final LeaderboardTables TABLES = LeaderboardTables.named("ranking");

    private Boards() {}

    static long id(long category) {
        return category << 16;
    }

    static long id(long category, int groupIndex, int groupValue) {
        return id(category) | (groupIndex + 1L) << 8 | groupValue;
    }

    /** No board of the category has a higher id. */
    static long lastId(long category) {
        return id(category + 1) - 1;
    }

    static long categoryOf(long board) {
        return board >> 16;
    }

    static Optional<Score> scoreAt(Sql sql, long board, long offset) {
        return TABLES.board(sql, board).range(offset, 1, Leaderboard.Ties.ORDINAL).stream()
                .findAny()
                .map(rank ->
                        sql.query(Score.SELECT + "id = ?", rank.entry().id()).one(Score.class));
    }
}
