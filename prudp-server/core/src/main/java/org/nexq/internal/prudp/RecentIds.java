package org.nexq.internal.prudp;

import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The sequence ids of a connection's latest unreliable packets, so that one that the network doubled counts once. */
final class RecentIds {
    /**
     * A sender may move its counter. An id this far behind counts as such a move, and a nearer one as a late packet.
     */
    private static final int MOVED = 1024;

    private int newest;
    /** Bit n stands for the id n before the newest. */
    private long seen;

    /** Whether the id is too old to tell if it has been seen. */
    boolean isStale(int sequence) {
        int age = (short) (newest - sequence);
        return seen != 0 && age >= Long.SIZE && age < MOVED;
    }

    /** Notes an id that is not stale, and returns whether it is new. */
    boolean add(int sequence) {
        int age = (short) (newest - sequence);
        if (seen != 0 && age >= 0 && age < Long.SIZE) {
            long before = seen;
            seen |= 1L << age;
            return seen != before;
        }
        seen = age < 0 && age > -Long.SIZE ? seen << -age | 1 : 1;
        newest = sequence;
        return true;
    }

    void save(NexWriter out) {
        out.s32(newest).u64(seen);
    }

    void load(NexReader in) {
        newest = in.s32();
        seen = in.u64();
    }
}
