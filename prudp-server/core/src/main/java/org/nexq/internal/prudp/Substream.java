package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;

/** The incoming half of a reliable substream: packets that came ahead of their turn, and the message so far. */
final class Substream {
    final int id;
    /** The plain text of the fragments so far, packed tightly. */
    final SegmentQueue fragments = new SegmentQueue();

    int fragmentBytes;
    private int expected;
    /** A ring by sequence id, which exists only while a packet is missing. */
    private @Nullable Segment @Nullable [] early;

    private int earlyCount;

    Substream(int id, int firstSequence) {
        this.id = id;
        this.expected = firstSequence;
    }

    /** How far a sequence id is ahead of the one whose turn it is. Negative if that id has had its turn. */
    int lead(int sequence) {
        return (short) (sequence - expected);
    }

    /** Whether a packet inside the window is already held. */
    boolean holds(int sequence) {
        return early != null && early[sequence & (early.length - 1)] != null;
    }

    void hold(Segment segment, int window) {
        if (early == null) {
            early = new Segment[2 * Integer.highestOneBit(window)];
        }
        early[segment.sequence & (early.length - 1)] = segment;
        earlyCount++;
    }

    /** Gives the turn to the next sequence id. Returns that id's packet if it was held. */
    @Nullable
    Segment advance() {
        expected = (expected + 1) & 0xFFFF;
        if (early == null) {
            return null;
        }
        int slot = expected & (early.length - 1);
        Segment segment = early[slot];
        early[slot] = null;
        if (segment != null && --earlyCount == 0) {
            early = null;
        }
        return segment;
    }

    boolean holdsAny() {
        return early != null;
    }
}
