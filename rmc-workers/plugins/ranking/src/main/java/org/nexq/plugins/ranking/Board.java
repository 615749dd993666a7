package org.nexq.plugins.ranking;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.nexq.api.store.Sql;

/**
 * A stored leaderboard: all of a category's scores, or those of one group.
 *
 * <p>Its <em>entries</em> are the scores in order. Counting them up to a player would take as long as the board is, so
 * <em>tallies</em> keep the counts ready: one for each distinct first byte of the 32-bit sort keys, one for each first
 * two bytes, and so on to the whole key. The number of better scores is then a sum of at most 255 tallies from each of
 * the four levels. {@link Filing} keeps both up to date.
 */
record Board(Sql sql, long id) implements Leaderboard {
    /** How far a key is shifted to give its prefix, at each level. */
    static final List<Integer> SHIFTS = List.of(24, 16, 8, 0);

    private static final String ENTRIES = "SELECT sort_key, score_id FROM ranking_entries WHERE board = ? ";
    private static final String FORWARDS = " ORDER BY sort_key, score_id LIMIT ?";
    private static final String BACKWARDS = " ORDER BY sort_key DESC, score_id DESC LIMIT ?";

    record Totals(long scores, long sum) {}

    static long id(long category) {
        return category << 16;
    }

    static long id(long category, int groupIndex, int groupValue) {
        return id(category) | (groupIndex + 1L) << 8 | groupValue;
    }

    Totals totals() {
        return sql.query("""
                        SELECT coalesce(sum(scores), 0), coalesce(sum(total), 0) FROM ranking_tallies
                        WHERE board = ? AND shift = ?
                        """, id, SHIFTS.get(0)).one(Totals.class);
    }

    Optional<Score> best() {
        return first(FORWARDS);
    }

    Optional<Score> worst() {
        return first(BACKWARDS);
    }

    private Optional<Score> first(String direction) {
        return sql.query(
                        Score.SELECT + "id = (SELECT score_id FROM ranking_entries WHERE board = ?" + direction + ")",
                        id,
                        1)
                .first(Score.class);
    }

    @Override
    public long size() {
        return totals().scores();
    }

    @Override
    public long betterThan(long sortKey) {
        long better = 0;
        for (int shift : SHIFTS) {
            long prefix = sortKey >> shift;
            better += sql.query("""
                            SELECT coalesce(sum(scores), 0) FROM ranking_tallies
                            WHERE board = ? AND shift = ? AND prefix >= ? AND prefix < ?
                            """, id, shift, prefix & ~0xFF, prefix).one(long.class);
        }
        return better;
    }

    /** Counts the entries with exactly this key. */
    long tiedAt(long sortKey) {
        return sql.query("SELECT scores FROM ranking_tallies WHERE board = ? AND shift = 0 AND prefix = ?", id, sortKey)
                .first(Long.class)
                .orElse(0L);
    }

    @Override
    public long position(Entry entry) {
        String earlier = "SELECT count(*) FROM ranking_entries WHERE board = ? AND sort_key = ? AND score_id < ?";
        return betterThan(entry.sortKey())
                + sql.query(earlier, id, entry.sortKey(), entry.scoreId()).one(long.class);
    }

    @Override
    public Page range(long offset, int length) {
        return new Page(
                offset,
                sql.query(ENTRIES + FORWARDS + " OFFSET ?", id, length, offset).list(Entry.class));
    }

    @Override
    public Page around(Entry entry, int length) {
        long position = position(entry);
        long start = startAround(position, length);
        List<Entry> entries = new ArrayList<>(next("<", BACKWARDS, entry, position - start));
        Collections.reverse(entries);
        entries.addAll(next(">=", FORWARDS, entry, length - entries.size()));
        return new Page(start, entries);
    }

    private List<Entry> next(String comparison, String direction, Entry from, long count) {
        String select = ENTRIES + "AND (sort_key, score_id) " + comparison + " (?, ?)" + direction;
        return sql.query(select, id, from.sortKey(), from.scoreId(), count).list(Entry.class);
    }
}
