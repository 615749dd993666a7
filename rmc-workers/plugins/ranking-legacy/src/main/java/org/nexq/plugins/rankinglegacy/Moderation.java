package org.nexq.plugins.rankinglegacy;

import java.util.List;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;
import org.nexq.model.Default;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** What operators can see and mend, and a player's data. */
record Moderation(Context context) implements PlayerData {
    private static final int MAX_ROWS = 1000;
    private static final int SCORES_PER_ERASURE = 64;

    record Saved(long category, long uniqueId, long first, long second, int group, long param) {}

    record SavedData(long uniqueId, byte[] data) {}

    record Export(List<Saved> scores, List<SavedData> commonData) {}

    record Ranked(long rank, @Pid long pid, long uniqueId, List<Long> values) {}

    @Command("Show a category's scores, by the highest first value unless told otherwise.")
    List<Ranked> board(
            @U32 long category,
            boolean ascending,
            boolean bySecond,
            @Default("20") int limit,
            @Default("0") @U32 long offset) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw new CommandException("--limit must be from 1 to " + MAX_ROWS + ".");
        }
        Sql sql = context.sql().readOnly();
        return Score.BOARDS
                .board(sql, Score.board(category, bySecond ? 1 : 0, !ascending))
                .range(offset, limit, Leaderboard.Ties.SHARED)
                .stream()
                .map(rank -> {
                    Score score = sql.query(
                                    Score.SELECT + "id = ?", rank.entry().id())
                            .one(Score.class);
                    return new Ranked(rank.rank(), score.pid(), score.uniqueId(), score.values());
                })
                .toList();
    }

    @Command("Remove a player's scores from a category.")
    String remove(@U32 long category, @Pid long pid) {
        Sql sql = context.sql();
        Score.lockPlayer(sql, pid);
        List<Score> scores = sql.query(Score.SELECT + "pid = ? AND category = ?", pid, category)
                .list(Score.class);
        if (scores.isEmpty()) {
            throw new CommandException(
                    "Player " + Long.toUnsignedString(pid) + " has no score in category " + category + ".");
        }
        Score.remove(sql, scores);
        return "Removed.";
    }

    @Override
    public Export export(long pid) {
        Sql sql = context.sql().readOnly();
        return new Export(
                sql.query(
                                "SELECT category, unique_id, first_value, second_value, group_value, param FROM ranking_legacy_scores WHERE pid = ? ORDER BY category, unique_id",
                                pid)
                        .list(Saved.class),
                sql.query(
                                "SELECT unique_id, data FROM ranking_legacy_common_data WHERE pid = ? ORDER BY unique_id",
                                pid)
                        .list(SavedData.class));
    }

    @Override
    public boolean erase(long pid) {
        Sql sql = context.sql();
        Score.lockPlayer(sql, pid);
        sql.update("DELETE FROM ranking_legacy_common_data WHERE pid = ?", pid);
        List<Score> scores = sql.query(Score.SELECT + "pid = ? LIMIT ?", pid, SCORES_PER_ERASURE)
                .list(Score.class);
        Score.remove(sql, scores);
        return !scores.isEmpty();
    }
}
