package org.nexq.api.store;

import java.util.Collections;
import java.util.List;

/** A leaderboard in memory, of sorted entries. */
record ListedLeaderboard(List<Leaderboard.Entry> entries) implements Leaderboard {
    @Override
    public long size() {
        return entries.size();
    }

    @Override
    public long rankOf(Entry entry, Ties ties) {
        int found = Collections.binarySearch(entries, ties == Ties.SHARED ? new Entry(entry.key(), 0) : entry);
        return found >= 0 ? found + 1L : -found;
    }

    @Override
    public List<Rank> range(long offset, int length, Ties ties) {
        return ranksOf(entries.stream().skip(offset).limit(length).toList(), ties);
    }
}
