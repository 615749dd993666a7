package org.nexq.plugins.rankinglegacy;

import java.util.List;
import java.util.stream.Stream;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;

/**
 * A row of {@code ranking_legacy_scores}. The reader chooses the value and the order to rank by, so each score is on four
 * boards. A new score gets a new id, so among equals the lower id was there first.
 */
record Score(long id, long pid, long uniqueId, long category, long first, long second, int group, long param) {
    static final int VALUES = 2;
    static final LeaderboardTables BOARDS = LeaderboardTables.named("ranking_legacy");
    static final String COLUMNS = "id, pid, unique_id, category, first_value, second_value, group_value, param";
    static final String SELECT = "SELECT " + COLUMNS + " FROM ranking_legacy_scores WHERE ";

    private interface Change {
        void make(long board, Leaderboard.Entry entry, long value);
    }

    static long board(long category, int index, boolean descending) {
        return category << 2 | (long) index << 1 | (descending ? 1 : 0);
    }

    /** Guards a player's rows. Take it before any category's. */
    static void lockPlayer(Sql sql, long pid) {
        sql.lock("ranking-legacy:player:" + pid);
    }

    /** Takes the locks of the scores' categories, in ascending order so that two transactions cannot deadlock. */
    static void lockCategories(Sql sql, Stream<Long> categories) {
        categories.distinct().sorted().forEach(category -> sql.lock("ranking-legacy:category:" + category));
    }

    /** The caller holds their player's lock. */
    static void remove(Sql sql, List<Score> scores) {
        lockCategories(sql, scores.stream().map(Score::category));
        LeaderboardTables.Update update = BOARDS.update();
        scores.forEach(score -> score.onEachBoard(update::remove));
        update.write(sql);
        sql.update(
                "DELETE FROM ranking_legacy_scores WHERE id IN (?)",
                scores.stream().map(Score::id).toList());
    }

    void addToBoards(Sql sql) {
        LeaderboardTables.Update update = BOARDS.update();
        onEachBoard(update::add);
        update.write(sql);
    }

    List<Long> values() {
        return List.of(first, second);
    }

    Leaderboard.Entry entry(int index, boolean descending) {
        return Leaderboard.Entry.of(values().get(index), !descending, id);
    }

    private void onEachBoard(Change change) {
        for (int index = 0; index < VALUES; index++) {
            for (boolean descending : List.of(false, true)) {
                change.make(board(category, index, descending), entry(index, descending), values().get(index));
            }
        }
    }
}
