package org.nexq.plugins.ranking2;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;
import org.nexq.model.Default;
import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** What operators can see and mend, and a player's data. */
record Moderation(Context context, Seasons seasons) implements PlayerData {
    private static final int MAX_ROWS = 1000;
    private static final int BOARDS_PER_ERASURE = 64;

    record Ranked(
            long rank,
            @Pid long pid,
            @U64 long uniqueId,
            long score,
            @U64 long misc,
            Instant updated) {}

    record Saved(
            long category,
            int season,
            @U64 long uniqueId,
            long score,
            @U64 long misc,
            Instant updated) {}

    record SavedData(@U64 long uniqueId, String name, byte[] mii, byte[] data) {}

    record Export(List<Saved> scores, List<SavedData> commonData) {}

    @Command("Show a category's scores, best first.")
    List<Ranked> board(
            @U32 long category,
            @Default("20") int limit,
            @Default("0") @U32 long offset,
            @Default("0") int seasonsBack) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw new CommandException("--limit must be from 1 to " + MAX_ROWS + ".");
        }
        Sql sql = context.sql().readOnly();
        List<Leaderboard.Rank> ranks =
                seasons.find(sql, category, seasonsBack).leaderboard(sql).range(offset, limit, Leaderboard.Ties.SHARED);
        Map<Long, Score> scores = Score.byId(sql, ranks);
        return ranks.stream()
                .map(rank -> {
                    Score score = Objects.requireNonNull(scores.get(rank.entry().id()));
                    return new Ranked(
                            rank.rank(), score.pid(), score.uniqueId(), score.value(), score.misc(), score.updated());
                })
                .toList();
    }

    @Command("Remove a player's scores from all seasons of a category.")
    String remove(@U32 long category, @Pid long pid) {
        Uploads.lockPlayer(context.sql(), pid);
        if (!removeFrom(category, pid)) {
            throw new CommandException(
                    "Player " + Long.toUnsignedString(pid) + " has no score in category " + category + ".");
        }
        return "Removed.";
    }

    @Override
    public Export export(long pid) {
        Sql sql = context.sql().readOnly();
        return new Export(
                sql.query("""
        SELECT category, season, unique_id, score, misc, updated FROM ranking2_scores JOIN ranking2_seasons USING (board)
        WHERE pid = ? ORDER BY category, season, unique_id
        """, pid).list(Saved.class),
                sql.query(
                                "SELECT unique_id, name, mii, data FROM ranking2_common_data WHERE pid = ? ORDER BY unique_id",
                                pid)
                        .list(SavedData.class));
    }

    @Override
    public boolean erase(long pid) {
        Sql sql = context.sql();
        Uploads.lockPlayer(sql, pid);
        sql.update("DELETE FROM ranking2_common_data WHERE pid = ?", pid);
        List<Long> categories = sql.query(
                        "SELECT category FROM ranking2_scores JOIN ranking2_seasons USING (board) WHERE pid = ? LIMIT ?",
                        pid,
                        BOARDS_PER_ERASURE)
                .list(Long.class);
        new TreeSet<>(categories).forEach(category -> removeFrom(category, pid));
        return !categories.isEmpty();
    }

    private boolean removeFrom(long category, long pid) {
        Sql sql = context.sql();
        Seasons.lock(sql, category);
        List<Season> played = seasons.select(
                sql, "category = ? AND board IN (SELECT board FROM ranking2_scores WHERE pid = ?)", category, pid);
        played.forEach(season -> season.remove(sql, season.scoresOf(sql, List.of(pid))));
        return !played.isEmpty();
    }
}
