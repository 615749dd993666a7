package org.nexq.api.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * A leaderboard in the store. Its <em>entries</em> are the scores in order. Counting them up to a player would take as
 * long as the board is, so <em>tallies</em> keep the counts ready: one for each distinct first byte of the keys, one for
 * each first two bytes, and so on to the whole key. The number of better scores is then a sum of at most 255 tallies from
 * each of the four levels. A fifth level splits each tie into blocks of 256 ids, so that a place within a huge tie is a
 * sum too.
 */
record StoredLeaderboard(Sql sql, String prefix, long id) implements Leaderboard {
    /** How far a key is shifted to give its prefix, at each level. */
    static final List<Integer> SHIFTS = List.of(24, 16, 8, 0);

    /** Stands for the shift of the level of blocks. */
    static final int BLOCKS = -1;

    private static final int BLOCK_BITS = 8;
    private static final int BLOCK_NUMBER_BITS = 31;

    /** Up to this offset, walking the entries is quicker than reading the tallies. */
    private static final int SHORT_WALK = 1000;

    private record Tally(long prefix, long before) {}

    /** Returns the prefix of an entry's block: its key, and then 31 bits of its id. */
    static long block(Entry entry) {
        return entry.key() << BLOCK_NUMBER_BITS | entry.id() >> BLOCK_BITS;
    }

    @Override
    public long size() {
        return tallied("scores", SHIFTS.get(0), 0, Long.MAX_VALUE);
    }

    long sum() {
        return tallied("total", SHIFTS.get(0), 0, Long.MAX_VALUE);
    }

    @Override
    public long rankOf(Entry entry, Ties ties) {
        long key = entry.key();
        long better = 0;
        for (int shift : SHIFTS) {
            better += tallied("scores", shift, key >> shift & ~0xFF, key >> shift);
        }
        if (ties == Ties.SHARED) {
            return better + 1;
        }
        String earlier = "SELECT count(*) FROM " + prefix
                + "_entries WHERE board = ? AND sort_key = ? AND score_id >= ? AND score_id < ?";
        return better
                + 1
                + tallied("scores", BLOCKS, block(new Entry(key, 0)), block(entry))
                + sql.query(earlier, id, key, entry.id() >> BLOCK_BITS << BLOCK_BITS, entry.id())
                        .one(long.class);
    }

    @Override
    public List<Rank> range(long offset, int length, Ties ties) {
        return offset <= SHORT_WALK
                ? ranked(offset, from(new Entry(0, 0), offset, length), ties)
                : ranked(offset, seek(offset, length), ties);
    }

    /** The entry's own place is known, so this walks from there. */
    @Override
    public List<Rank> around(Entry entry, int length, Ties ties) {
        long position = rankOf(entry, Ties.ORDINAL) - 1;
        long start = Math.max(0, Math.min(position - length / 2, size() - length));
        List<Entry> entries = new ArrayList<>(sql.query(
                        select("<") + " ORDER BY sort_key DESC, score_id DESC LIMIT ?",
                        id,
                        entry.key(),
                        entry.id(),
                        position - start)
                .list(Entry.class));
        Collections.reverse(entries);
        entries.addAll(from(entry, 0, length - entries.size()));
        return ranked(start, entries, ties);
    }

    /** Descends the tallies to the block that holds an offset. */
    private List<Entry> seek(long offset, int length) {
        long rest = offset;
        long found = 0;
        for (int shift : List.of(24, 16, 8, 0, BLOCKS)) {
            int bits = shift == BLOCKS ? BLOCK_NUMBER_BITS : Byte.SIZE;
            Optional<Tally> tally = sql.query(
                            "SELECT prefix, reached - scores FROM (SELECT prefix, scores, sum(scores) OVER (ORDER BY prefix) AS reached FROM "
                                    + prefix
                                    + "_tallies WHERE board = ? AND shift = ? AND prefix BETWEEN ? AND ?) t WHERE reached > ? ORDER BY prefix LIMIT 1",
                            id,
                            shift,
                            found << bits,
                            found << bits | ((1L << bits) - 1),
                            rest)
                    .first(Tally.class);
            if (tally.isEmpty()) {
                return List.of();
            }
            found = tally.get().prefix;
            rest -= tally.get().before;
        }
        return from(new Entry(found >> BLOCK_NUMBER_BITS, (found & Integer.MAX_VALUE) << BLOCK_BITS), rest, length);
    }

    private List<Entry> from(Entry first, long offset, int length) {
        return sql.query(
                        select(">=") + " ORDER BY sort_key, score_id LIMIT ? OFFSET ?",
                        id,
                        first.key(),
                        first.id(),
                        length,
                        offset)
                .list(Entry.class);
    }

    private String select(String comparison) {
        return "SELECT sort_key, score_id FROM " + prefix + "_entries WHERE board = ? AND (sort_key, score_id) "
                + comparison + " (?, ?)";
    }

    private List<Rank> ranked(long start, List<Entry> entries, Ties ties) {
        List<Rank> ranks = new ArrayList<>();
        long rank = 0;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (ties == Ties.ORDINAL
                    || start + i == 0
                    || (i > 0 && entry.key() != entries.get(i - 1).key())) {
                rank = start + i + 1;
            } else if (i == 0) {
                // The page may begin in the middle of a tie.
                rank = rankOf(entry, ties);
            }
            ranks.add(new Rank(rank, entry));
        }
        return ranks;
    }

    private long tallied(String column, int shift, long fromPrefix, long beforePrefix) {
        return sql.query(
                        "SELECT coalesce(sum(" + column + "), 0) FROM " + prefix
                                + "_tallies WHERE board = ? AND shift = ? AND prefix >= ? AND prefix < ?",
                        id,
                        shift,
                        fromPrefix,
                        beforePrefix)
                .one(long.class);
    }
}
