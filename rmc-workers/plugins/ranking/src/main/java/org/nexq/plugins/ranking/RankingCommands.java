package org.nexq.plugins.ranking;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Command;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;
import org.nexq.model.Default;
import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** What operators can see and mend. */
record RankingCommands(Context context) {
    private static final int MAX_ROWS = 1000;

    record Category(long category, Order order, long scores, long best) {}

    record Ranked(
            long rank,
            @Pid long pid,
            @U64 long uniqueId,
            long score,
            byte[] groups,
            @U64 long param,
            Instant updated) {}

    @Command("List the categories that have scores, from a number on.")
    List<Category> categories(@Default("0") @U32 long from, @Default("100") int limit) {
        Sql sql = context.sql().readOnly();
        List<Category> found = new ArrayList<>();
        for (long next = from; found.size() < checked(limit); ) {
            Optional<Long> category = sql.query(
                            "SELECT min(board) FROM ranking_entries WHERE board >= ?", Boards.id(next))
                    .first(Long.class)
                    .map(Boards::categoryOf);
            if (category.isEmpty()) {
                break;
            }
            Leaderboard board = Boards.TABLES.board(sql, Boards.id(category.get()));
            Score best = Boards.scoreAt(sql, Boards.id(category.get()), 0).orElseThrow();
            found.add(new Category(category.get(), best.order(), board.size(), best.value()));
            next = category.get() + 1;
        }
        return found;
    }

    @Command("Show a category's scores, best first.")
    List<Ranked> board(@U32 long category, @Default("20") int limit, @Default("0") @U32 long offset) {
        new PendingChanges(context.sql()).applyIn(List.of(category));
        Sql sql = context.sql().readOnly();
        List<Leaderboard.Rank> page =
                Boards.TABLES.board(sql, Boards.id(category)).range(offset, checked(limit), Leaderboard.Ties.SHARED);
        return page.stream()
                .map(rank -> {
                    Score score = sql.query(
                                    Score.SELECT + "id = ?", rank.entry().id())
                            .one(Score.class);
                    return new Ranked(
                            rank.rank(),
                            score.pid(),
                            score.uniqueId(),
                            score.value(),
                            score.groups(),
                            score.param(),
                            score.updated());
                })
                .toList();
    }

    @Command("Remove a player's scores from a category, or only the one under a unique id.")
    String remove(@U32 long category, @Pid long pid, Optional<@U64 Long> uniqueId) {
        Sql sql = context.sql();
        Locks.player(sql, pid);
        Locks.category(sql, category);
        new PendingChanges(sql).applyOf(pid, category);
        List<ScoreChange.Target> scores =
                sql.query(Score.SELECT + "pid = ? AND category = ?", pid, category).list(Score.class).stream()
                        .filter(score -> uniqueId.orElse(score.uniqueId()) == score.uniqueId())
                        .map(ScoreChange.DELETION::of)
                        .toList();
        if (scores.isEmpty()) {
            throw new CommandException(
                    "Player " + Long.toUnsignedString(pid) + " has no such score in category " + category + ".");
        }
        ScoreChange.write(sql, scores);
        return removed(scores.size());
    }

    @Command("Remove all scores of a category.")
    String reset(@U32 long category) {
        Sql sql = context.sql();
        Locks.category(sql, category);
        sql.update("DELETE FROM ranking_backlog WHERE category = ?", category);
        int scores = sql.update(
                "DELETE FROM ranking_scores WHERE id IN (SELECT score_id FROM ranking_entries WHERE board = ?)",
                Boards.id(category));
        if (scores == 0) {
            throw new CommandException("Category " + category + " has no scores.");
        }
        Boards.TABLES.clear(sql, Boards.id(category), Boards.lastId(category));
        return removed(scores);
    }

    private static String removed(int scores) {
        return "Removed " + scores + (scores == 1 ? " score." : " scores.");
    }

    private static int checked(int limit) {
        if (limit < 1 || limit > MAX_ROWS) {
            throw new CommandException("--limit must be from 1 to " + MAX_ROWS + ".");
        }
        return limit;
    }
}
