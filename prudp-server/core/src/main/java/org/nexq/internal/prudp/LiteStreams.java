package org.nexq.internal.prudp;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the start of a Lite packet, for each WebSocket whose last message ended inside one. */
final class LiteStreams {
    private final IdentityHashMap<Link, Segment> unfinished = new IdentityHashMap<>();
    private final SegmentPool pool;

    LiteStreams(SegmentPool pool) {
        this.pool = pool;
    }

    /** Returns what was kept with the new bytes behind it, or null if nothing was kept. Follow with {@link #keep}. */
    @Nullable
    Segment join(Link link, byte[] bytes, int offset, int length) {
        Segment kept = unfinished.get(link);
        if (kept == null) {
            return null;
        }
        if (kept.length + length > kept.bytes.length) {
            // Doubling keeps a packet that arrives byte by byte from being copied each time.
            kept = replace(link, Math.max(kept.length + length, 2 * kept.length), kept.bytes, 0, kept.length);
        }
        kept.append(bytes, offset, length);
        return kept;
    }

    /** Keeps these bytes, and only these, for the link's next message. Returns false if there is no room for them. */
    boolean keep(Link link, byte[] bytes, int offset, int end) {
        if (offset == end || !pool.admits(0, pool.cost(end - offset))) {
            discard(link);
            return offset == end;
        }
        Segment kept = unfinished.get(link);
        if (kept == null || offset > 0) {
            replace(link, end - offset, bytes, offset, end - offset);
        }
        return true;
    }

    void discard(Link link) {
        Segment kept = unfinished.remove(link);
        if (kept != null) {
            pool.give(kept);
        }
    }

    private Segment replace(Link link, int capacity, byte[] bytes, int offset, int length) {
        Segment segment = pool.take(capacity);
        segment.append(bytes, offset, length);
        discard(link);
        unfinished.put(link, segment);
        return segment;
    }
}
