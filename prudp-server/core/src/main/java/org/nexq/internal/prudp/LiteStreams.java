package org.nexq.internal.prudp;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Keeps the start of a Lite packet, for each WebSocket whose last message ended inside one. */
final class LiteStreams {
    private record Unfinished(Link link, Segment start, BufferUse.Holder holder, long dueNs) {}

    /** Oldest first. */
    private final Map<Link, Unfinished> unfinished = new LinkedHashMap<>();

    private final PrudpEngine engine;
    /** The link whose joined bytes the engine is reading, so that they must not be freed. */
    private @Nullable Link reading;

    LiteStreams(PrudpEngine engine) {
        this.engine = engine;
    }

    /** Returns what was kept with the new bytes behind it, or null if nothing was kept. Follow with {@link #keep}. */
    @Nullable
    Segment join(Link link, byte[] bytes, int offset, int length) {
        Unfinished kept = unfinished.get(link);
        if (kept == null) {
            return null;
        }
        reading = link;
        Segment start = kept.start();
        if (start.length + length > start.bytes.length) {
            // Doubling keeps a packet that arrives byte by byte from being copied each time.
            start = copy(Math.max(start.length + length, 2 * start.length), start.bytes, 0, start.length);
            engine.pool.give(kept.start());
            unfinished.put(link, new Unfinished(link, start, kept.holder(), kept.dueNs()));
        }
        start.append(bytes, offset, length);
        return start;
    }

    /** Keeps these bytes, and only these, for the link's next message. */
    void keep(Link link, Address from, byte[] bytes, int offset, int end, long nowNs) {
        reading = null;
        if (offset == end) {
            discard(link);
            return;
        }
        Unfinished kept = unfinished.get(link);
        if (kept == null || offset > 0) {
            Segment start = copy(end - offset, bytes, offset, end - offset);
            discard(link);
            kept = new Unfinished(link, start, holderOf(link, from), nowNs + engine.messageTimeNs);
            unfinished.put(link, kept);
        }
        if (end - offset - Packet.MAX_OVERHEAD
                > engine.limits.messageBytes(kept.holder().account())) {
            close(link, Drop.MESSAGE_TOO_LARGE, CloseCause.MESSAGE_TOO_LARGE);
        } else if (!engine.pool.hasRoom(0)) {
            engine.evictLargest(null, 0);
        }
    }

    void discard(Link link) {
        Unfinished kept = unfinished.remove(link);
        if (kept != null) {
            engine.pool.give(kept.start());
        }
    }

    /** When the oldest packet must be whole. */
    long dueNs() {
        return unfinished.isEmpty() ? TimerWheel.NEVER : oldest().dueNs();
    }

    void closeOverdue(long nowNs) {
        while (!unfinished.isEmpty() && nowNs >= oldest().dueNs()) {
            close(oldest().link(), Drop.MESSAGE_TIMEOUT, CloseCause.MESSAGE_TIMEOUT);
        }
    }

    void addUsesTo(List<BufferUse> uses) {
        for (Unfinished kept : unfinished.values()) {
            Runnable evict = () -> close(kept.link(), Drop.BUFFERS_FULL, CloseCause.BUFFERS_FULL);
            if (kept.link() != reading) {
                uses.add(new BufferUse(kept.holder(), SegmentPool.cost(kept.start()), evict));
            }
        }
    }

    void save(NexWriter out, ToIntFunction<Link> links) {
        out.s32(unfinished.size());
        for (Unfinished kept : unfinished.values()) {
            out.s32(links.applyAsInt(kept.link()));
            kept.start().save(out);
            out.bool(kept.holder().account()).u64(kept.holder().id()).u64(kept.dueNs());
        }
    }

    void load(NexReader in, IntFunction<Link> links) {
        for (int left = in.s32(); left > 0; left--) {
            Link link = links.apply(in.s32());
            Segment start = Segment.load(in, engine.pool);
            unfinished.put(link, new Unfinished(link, start, new BufferUse.Holder(in.bool(), in.u64()), in.u64()));
        }
    }

    /** A stream that has lost the start of a packet cannot find the next one. */
    private void close(Link link, Drop drop, CloseCause reason) {
        discard(link);
        engine.counters.count(drop);
        for (Connection connection : engine.table.on(link)) {
            connection.closeSilently(reason);
        }
        link.hangUp();
    }

    private BufferUse.Holder holderOf(Link link, Address from) {
        for (Connection connection : engine.table.on(link)) {
            if (connection.secure()) {
                return connection.holder();
            }
        }
        return BufferUse.Holder.of(from);
    }

    private Unfinished oldest() {
        return unfinished.values().iterator().next();
    }

    private Segment copy(int capacity, byte[] bytes, int offset, int length) {
        Segment segment = engine.pool.take(capacity);
        segment.append(bytes, offset, length);
        return segment;
    }
}
