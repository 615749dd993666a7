package org.nexq.internal.prudp;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The incoming half of a reliable substream: packets that came ahead of their turn, and the message so far. */
final class Substream {
    final int id;
    /** The plain text of the fragments so far, packed tightly. */
    final SegmentQueue fragments = new SegmentQueue();

    int fragmentBytes;
    /** When the unfinished message, or the missing packet, must have arrived. */
    long dueNs = TimerWheel.NEVER;

    private int expected;
    /** By sequence id. It exists only while a packet is missing. */
    private @Nullable Map<Integer, Segment> early;

    Substream(int id, int firstSequence) {
        this.id = id;
        this.expected = firstSequence;
    }

    /** How far a sequence id is ahead of the one whose turn it is. Negative if that id has had its turn. */
    int lead(int sequence) {
        return (short) (sequence - expected);
    }

    boolean holds(int sequence) {
        return early != null && early.containsKey(sequence);
    }

    void hold(Segment segment) {
        if (early == null) {
            early = new HashMap<>(2);
        }
        early.put(segment.sequence, segment);
    }

    /** Gives the turn to the next sequence id. Returns that id's packet if it was held. */
    @Nullable
    Segment advance() {
        expected = (expected + 1) & 0xFFFF;
        if (early == null) {
            return null;
        }
        Segment segment = early.remove(expected);
        if (early.isEmpty()) {
            early = null;
        }
        return segment;
    }

    /** Whether it waits for a missing packet, or for the rest of a message. */
    boolean isWaiting() {
        return early != null || !fragments.isEmpty();
    }

    /** Gives up the packets that it holds. */
    Collection<Segment> removeEarly() {
        Collection<Segment> held = early == null ? List.of() : early.values();
        early = null;
        return held;
    }

    void save(NexWriter out) {
        fragments.save(out);
        out.s32(fragmentBytes).u64(dueNs).s32(expected).s32(early == null ? 0 : early.size());
        if (early != null) {
            early.values().forEach(segment -> segment.save(out));
        }
    }

    void load(NexReader in, SegmentPool pool) {
        fragments.load(in, pool);
        fragmentBytes = in.s32();
        dueNs = in.u64();
        expected = in.s32();
        for (int left = in.s32(); left > 0; left--) {
            hold(Segment.load(in, pool));
        }
    }
}
