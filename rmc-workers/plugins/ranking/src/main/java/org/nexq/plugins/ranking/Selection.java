package org.nexq.plugins.ranking;

import java.util.Collections;
import java.util.List;

/** A leaderboard of a few chosen players, such as friends, who are ranked among themselves. */
record Selection(List<Entry> entries) implements Leaderboard {
    static Selection of(List<Score> scores) {
        return new Selection(
                scores.stream().map(Score::entry).sorted(Entry.BEST_FIRST).toList());
    }

    @Override
    public long size() {
        return entries.size();
    }

    @Override
    public long betterThan(long sortKey) {
        return position(new Entry(sortKey, 0));
    }

    @Override
    public long position(Entry entry) {
        int found = Collections.binarySearch(entries, entry, Entry.BEST_FIRST);
        return found >= 0 ? found : -found - 1;
    }

    @Override
    public Page range(long offset, int length) {
        return new Page(offset, entries.stream().skip(offset).limit(length).toList());
    }

    @Override
    public Page around(Entry entry, int length) {
        return range(startAround(position(entry), length), length);
    }
}
