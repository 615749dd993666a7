package org.nexq.internal.limit;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One game's part of a limit that a server's games share. Each of several games may take three quarters of what the
 * others leave. So one busy game can use most of the limit, and flooded games still leave some for the rest.
 */
public final class SharedLimit {
    /** What all games use, or null if there is only one. */
    private final @Nullable AtomicLong total;

    private long own;

    private SharedLimit(@Nullable AtomicLong total) {
        this.total = total;
    }

    public static SharedLimit alone() {
        return new SharedLimit(null);
    }

    /** Returns a part for each game. Different parts may be used by different threads. */
    public static List<SharedLimit> among(int games) {
        AtomicLong total = games > 1 ? new AtomicLong() : null;
        return Stream.generate(() -> new SharedLimit(total)).limit(games).toList();
    }

    /**
     * Whether one of several games, which holds {@code own}, may take one more of those that are {@code free}. The last
     * {@code reserve} go only to games that hold none.
     */
    public static boolean mayTake(long own, long free, long reserve) {
        return own == 0 ? free > 0 : own < 3 * (free - reserve);
    }

    public void add(long change) {
        if (total != null) {
            own += change;
            total.addAndGet(change);
        }
    }

    /** The most of the server's limit that this game may use now. */
    public long of(long limit) {
        if (total == null) {
            return limit;
        }
        long left = Math.max(0, limit - (total.get() - own));
        return left - left / 4;
    }
}
