package org.nexq.internal.router.calls;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.FrontQuery;

/**
 * Answers {@link FrontQuery.Acquire}. A bucket is kept as the time at which it is full again, and forgotten after that.
 */
public final class TokenBuckets {
    /** Past this many, the bucket that was used longest ago counts as full. */
    private static final int MAX_BUCKETS = 500_000;

    private record Key(int game, String limit, long holder) {}

    private final Map<Key, Long> fullAtNs = new LinkedHashMap<>(16, 0.75f, true);

    public boolean tryAcquire(int game, FrontQuery.Acquire request, long nowNs) {
        Key key = new Key(game, request.limit().intern(), request.holder());
        long spentNs = Math.max(0, fullAtNs.getOrDefault(key, nowNs) - nowNs);
        long costNs = request.periodNs() / request.capacity() * request.permits();
        boolean granted = request.permits() <= request.capacity() && spentNs + costNs <= request.periodNs();
        if (granted) {
            fullAtNs.put(key, nowNs + spentNs + costNs);
        }
        Iterator<Long> oldestFirst = fullAtNs.values().iterator();
        while (oldestFirst.hasNext() && (oldestFirst.next() - nowNs <= 0 || fullAtNs.size() > MAX_BUCKETS)) {
            oldestFirst.remove();
        }
        return granted;
    }

    public void save(EnvelopeWriter out) {
        out.list(
                fullAtNs.entrySet(),
                (o, bucket) -> o.integer(bucket.getKey().game)
                        .text(bucket.getKey().limit)
                        .number(bucket.getKey().holder)
                        .number(bucket.getValue()));
    }

    /** {@code games} gives the present number of each saved game, or -1 if it is gone. */
    public void load(EnvelopeReader in, IntUnaryOperator games) {
        in.forEach(() ->
                fullAtNs.put(new Key(games.applyAsInt(in.integer()), in.text().intern(), in.number()), in.number()));
    }
}
