package org.nexq.api.store;

import java.util.Collection;
import java.util.List;

/**
 * Scores in order, best first. It is one of a plugin's {@link LeaderboardTables}, or {@linkplain #of a few chosen
 * scores}, such as those of friends. Offsets count from 0, and ranks from 1.
 */
public sealed interface Leaderboard permits StoredLeaderboard, ListedLeaderboard {
    /** How equal scores are ranked. */
    enum Ties {
        /** 1, 2, 2, 4. */
        SHARED,
        /** 1, 2, 3, 4: the lower id is ahead. */
        ORDINAL
    }

    /**
     * A score's place in the order.
     *
     * @param key 32 unsigned bits, lower for a better score
     * @param id that of the plugin's own row for the score, from 1 to 2^39
     */
    record Entry(long key, long id) implements Comparable<Entry> {
        static final long HIGHEST_KEY = 0xFFFF_FFFFL;

        /** Returns the entry of an unsigned 32-bit score, on a board where the lowest is best or the highest. */
        public static Entry of(long score, boolean ascending, long id) {
            return new Entry(ascending ? score : HIGHEST_KEY - score, id);
        }

        /** Returns the score that {@link #of} was given. */
        public long score(boolean ascending) {
            return ascending ? key : HIGHEST_KEY - key;
        }

        @Override
        public int compareTo(Entry other) {
            return key != other.key ? Long.compare(key, other.key) : Long.compare(id, other.id);
        }
    }

    /** An entry with its rank. */
    record Rank(long rank, Entry entry) {}

    /** Returns a board of just these entries, which are ranked among themselves. */
    static Leaderboard of(Collection<Entry> entries) {
        return new ListedLeaderboard(entries.stream().sorted().toList());
    }

    /** Returns the number of entries. */
    long size();

    /** Returns the rank that an entry has, or would have if it were added. */
    long rankOf(Entry entry, Ties ties);

    /** Returns consecutive entries. */
    List<Rank> range(long offset, int length, Ties ties);

    /** Returns consecutive entries with this one in their middle, or as near to that as the ends allow. */
    default List<Rank> around(Entry entry, int length, Ties ties) {
        long position = rankOf(entry, Ties.ORDINAL) - 1;
        return range(Math.max(0, Math.min(position - length / 2, size() - length)), length, ties);
    }

    /** Returns just these entries with their ranks, best first. */
    default List<Rank> ranksOf(Collection<Entry> entries, Ties ties) {
        return entries.stream()
                .sorted()
                .map(entry -> new Rank(rankOf(entry, ties), entry))
                .toList();
    }
}
