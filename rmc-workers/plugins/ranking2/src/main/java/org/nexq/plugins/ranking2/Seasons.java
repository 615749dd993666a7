package org.nexq.plugins.ranking2;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Context;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;

/**
 * Finds a category's seasons. The present one follows from the clock and the newest stored one, so a reset writes nothing
 * and holds nobody up. A job deletes the scores of seasons that can no longer be read.
 */
record Seasons(Context context, Ranking2Settings settings) {
    private static final String COLUMNS = "board, category, season, ascending";
    private static final int DELETIONS_PER_RUN = 2000;

    /** @param currentAt a time at which it was the present season, under that schedule */
    private record Newest(Season season, String schedule, Instant currentAt) {}

    /** Guards a category's seasons and boards. Take a player's lock first, and several categories in ascending order. */
    static void lock(Sql sql, long category) {
        sql.lock("ranking2:category:" + category);
    }

    /** For a player's request, which may go only so far back. */
    Season read(Sql sql, long category, int seasonsBack) {
        if (seasonsBack > settings.category(category).pastSeasons()) {
            throw Uploads.invalid("the category does not keep so many seasons");
        }
        return find(sql, category, seasonsBack);
    }

    Season find(Sql sql, long category, int seasonsBack) {
        return find(sql, category, seasonsBack, context.clock().instant());
    }

    private Season find(Sql sql, long category, int seasonsBack, Instant now) {
        Category rules = settings.category(category);
        Optional<Newest> newest = newest(sql, category);
        int number = newest.map(each -> present(each, rules, now)).orElse(0) - seasonsBack;
        return newest.map(Newest::season)
                .filter(season -> season.number() == number)
                .or(() -> select(sql, "category = ? AND season = ?", category, number).stream()
                        .findAny())
                .orElse(new Season(0, category, number, rules.order() == Category.Order.ASCENDING));
    }

    /** Takes the category's lock, and returns its present season with a board. */
    Season open(Sql sql, long category) {
        lock(sql, category);
        Instant now = context.clock().instant();
        Season season = find(sql, category, 0, now);
        if (season.board() != 0) {
            return season;
        }
        return sql.query(
                        "INSERT INTO ranking2_seasons (category, season, ascending, schedule, current_at) VALUES (?, ?, ?, ?, ?) RETURNING "
                                + COLUMNS,
                        category,
                        season.number(),
                        season.ascending(),
                        settings.category(category).schedule(),
                        now)
                .one(Season.class);
    }

    List<Season> select(Sql sql, String condition, Object... arguments) {
        return sql.query("SELECT " + COLUMNS + " FROM ranking2_seasons WHERE " + condition, arguments)
                .list(Season.class);
    }

    /** A changed order reverses the stored boards. Under a changed schedule, the newest season goes on until the next reset. */
    void applyConfig() {
        settings.categories()
                .forEach((category, rules) -> context.atomically(() -> {
                    Sql sql = context.sql();
                    lock(sql, category);
                    boolean ascending = rules.order() == Category.Order.ASCENDING;
                    for (Season season : select(sql, "category = ? AND ascending <> ?", category, ascending)) {
                        Season.BOARDS.reverse(sql, season.board(), season.board());
                        sql.update(
                                "UPDATE ranking2_seasons SET ascending = ? WHERE board = ?", ascending, season.board());
                    }
                    sql.update(
                            "UPDATE ranking2_seasons SET schedule = ?, current_at = ? WHERE category = ? AND schedule <> ?",
                            rules.schedule(),
                            context.clock().instant(),
                            category,
                            rules.schedule());
                }));
    }

    /** Skips the categories that never reset. So a category that is left out of the config by mistake loses nothing. */
    void deleteOld() {
        for (Map.Entry<Long, Category> each : settings.categories().entrySet()) {
            Sql sql = context.sql().readOnly();
            long category = each.getKey();
            if (each.getValue().reset() == Category.Reset.NEVER) {
                continue;
            }
            int oldestKept = find(sql, category, each.getValue().pastSeasons()).number();
            String old =
                    "category = ? AND season < ? AND EXISTS (SELECT 1 FROM ranking2_entries e WHERE e.board = ranking2_seasons.board) LIMIT 1";
            if (!select(sql, old, category, oldestKept).isEmpty()) {
                lock(context.sql(), category);
                select(context.sql(), old, category, oldestKept).forEach(season -> deleteSome(context.sql(), season));
                return;
            }
        }
    }

    private static void deleteSome(Sql sql, Season season) {
        List<Leaderboard.Rank> first = season.leaderboard(sql).range(0, DELETIONS_PER_RUN, Leaderboard.Ties.ORDINAL);
        season.remove(sql, List.copyOf(Score.byId(sql, first).values()));
    }

    private static Optional<Newest> newest(Sql sql, long category) {
        return sql.query(
                        "SELECT " + COLUMNS
                                + ", schedule, current_at FROM ranking2_seasons WHERE category = ? ORDER BY season DESC LIMIT 1",
                        category)
                .first(Newest.class);
    }

    private static int present(Newest newest, Category rules, Instant now) {
        long resets = newest.schedule.equals(rules.schedule())
                ? rules.resetsUpTo(now) - rules.resetsUpTo(newest.currentAt)
                : 0;
        return newest.season.number() + (int) Math.max(0, resets);
    }
}
