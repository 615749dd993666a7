package org.nexq.plugins.ranking2;

import java.util.Collection;
import java.util.List;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;

/**
 * One season of a category.
 *
 * @param board its leaderboard, or 0 while it has had no score
 */
record Season(long board, long category, int number, boolean ascending) {
    static final LeaderboardTables BOARDS = LeaderboardTables.named("ranking2");

    Leaderboard leaderboard(Sql sql) {
        return BOARDS.board(sql, board);
    }

    Leaderboard.Entry entry(Score score) {
        return Leaderboard.Entry.of(score.value(), ascending, score.id());
    }

    List<Score> scoresOf(Sql sql, Collection<Long> pids) {
        return sql.query(Score.SELECT + "pid IN (?) AND board = ?", pids, board).list(Score.class);
    }

    /** The caller holds the category's lock, and has read the scores under it. */
    void remove(Sql sql, List<Score> scores) {
        LeaderboardTables.Update update = BOARDS.update();
        scores.forEach(score -> update.remove(board, entry(score), score.value()));
        update.write(sql);
        sql.update(
                "DELETE FROM ranking2_scores WHERE id IN (?)",
                scores.stream().map(Score::id).toList());
    }
}
