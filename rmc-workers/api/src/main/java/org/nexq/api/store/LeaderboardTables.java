package org.nexq.api.store;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A plugin's {@link Leaderboard}s, on which finding a rank takes about a millisecond among a million scores. The
 * plugin chooses their numbers. They hold only the order: the plugin keeps a row of its own for each score. Whoever changes a board
 * must hold a {@linkplain Sql#lock lock} for it.
 */
public final class LeaderboardTables {
    private final String prefix;

    private LeaderboardTables(String prefix) {
        this.prefix = prefix;
    }

    /** Returns the boards in the tables {@code PREFIX_entries} and {@code PREFIX_tallies}. */
    public static LeaderboardTables named(String prefix) {
        if (!prefix.matches("[a-z][a-z0-9_]*")) {
            throw new IllegalArgumentException(
                    "A table's name has lower-case letters, digits and _, unlike " + prefix + ".");
        }
        return new LeaderboardTables(prefix);
    }

    /** Returns the step that makes the tables. It is the same in every release. */
    public Migration migration(int version) {
        String script = """
                CREATE TABLE %1$s_entries (
                    board BIGINT NOT NULL, sort_key BIGINT NOT NULL, score_id BIGINT NOT NULL,
                    PRIMARY KEY (board, sort_key, score_id)) %2$s;
                CREATE TABLE %1$s_tallies (
                    board BIGINT NOT NULL, shift INTEGER NOT NULL, prefix BIGINT NOT NULL, scores BIGINT NOT NULL, total BIGINT NOT NULL,
                    PRIMARY KEY (board, shift, prefix)) %2$s;
                """;
        return Migration.of(version, script.formatted(prefix, "WITHOUT ROWID"), script.formatted(prefix, ""));
    }

    /** Returns a board for reading. One that has no entries is empty. */
    public Leaderboard board(Sql sql, long board) {
        return new StoredLeaderboard(sql, prefix, board);
    }

    /** Returns the sum of a board's scores. */
    public long sum(Sql sql, long board) {
        return new StoredLeaderboard(sql, prefix, board).sum();
    }

    /** Begins a set of changes. */
    public Update update() {
        return new Update(prefix);
    }

    /** Gives the boards from {@code first} to {@code last} the other order. */
    public void reverse(Sql sql, long first, long last) {
        mirror(sql, first, last, "_entries", "sort_key", "4294967295 - sort_key");
        mirror(sql, first, last, "_tallies", "prefix", """
                CASE WHEN shift >= 0 THEN (4294967295 >> shift) - prefix
                ELSE ((4294967295 - (prefix >> 31)) << 31) + (prefix & 2147483647) END""");
    }

    /** Empties the boards from {@code first} to {@code last}. */
    public void clear(Sql sql, long first, long last) {
        for (String table : List.of("_entries", "_tallies")) {
            sql.update("DELETE FROM " + prefix + table + " WHERE board BETWEEN ? AND ?", first, last);
        }
    }

    /** The new keys are negative at first, so that none collides with a key that has not been changed yet. */
    private void mirror(Sql sql, long first, long last, String table, String column, String newKey) {
        for (String key : List.of(newKey, column)) {
            sql.update(
                    "UPDATE %s SET %s = -1 - (%s) WHERE board BETWEEN ? AND ?".formatted(prefix + table, column, key),
                    first,
                    last);
        }
    }

    /** Changes to boards, gathered so that each count is written once. */
    public static final class Update {
        private record Tally(long board, int shift, long prefix) {}

        private record Change(long scores, long total) {
            Change plus(Change other) {
                return new Change(scores + other.scores, total + other.total);
            }
        }

        private final String prefix;
        private final List<List<Long>> added = new ArrayList<>();
        private final List<List<Long>> removed = new ArrayList<>();

        /** In the order of the table's key, so that neighbouring rows are written together. */
        private final Map<Tally, Change> tallies = new TreeMap<>(Comparator.comparingLong(Tally::board)
                .thenComparingInt(Tally::shift)
                .thenComparingLong(Tally::prefix));

        private Update(String prefix) {
            this.prefix = prefix;
        }

        /** Puts a score on a board. */
        public void add(long board, Leaderboard.Entry entry, long score) {
            note(board, entry, added, new Change(1, score));
        }

        /** Takes a score off a board that it is on. */
        public void remove(long board, Leaderboard.Entry entry, long score) {
            note(board, entry, removed, new Change(-1, -score));
        }

        /** Writes the removals, and then the additions. Call it once. */
        public void write(Sql sql) {
            List<List<Number>> changed = new ArrayList<>();
            List<List<Number>> lowered = new ArrayList<>();
            tallies.forEach((tally, change) -> {
                if (change.scores != 0 || change.total != 0) {
                    changed.add(List.of(tally.board, tally.shift, tally.prefix, change.scores, change.total));
                }
                if (change.scores < 0) {
                    lowered.add(List.of(tally.board, tally.shift, tally.prefix));
                }
            });
            sql.batch("DELETE FROM " + prefix + "_entries WHERE board = ? AND sort_key = ? AND score_id = ?", removed);
            sql.batch("INSERT INTO " + prefix + "_entries VALUES (?, ?, ?)", added);
            sql.batch(
                    "INSERT INTO " + prefix + "_tallies AS t VALUES (?, ?, ?, ?, ?) ON CONFLICT (board, shift, prefix)"
                            + " DO UPDATE SET scores = t.scores + excluded.scores, total = t.total + excluded.total",
                    changed);
            sql.batch(
                    "DELETE FROM " + prefix + "_tallies WHERE board = ? AND shift = ? AND prefix = ? AND scores = 0",
                    lowered);
        }

        private void note(long board, Leaderboard.Entry entry, List<List<Long>> entries, Change change) {
            entries.add(List.of(board, entry.key(), entry.id()));
            StoredLeaderboard.SHIFTS.forEach(
                    shift -> tallies.merge(new Tally(board, shift, entry.key() >> shift), change, Change::plus));
            tallies.merge(
                    new Tally(board, StoredLeaderboard.BLOCKS, StoredLeaderboard.block(entry)), change, Change::plus);
        }
    }
}
