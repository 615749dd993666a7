package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;

/**
 * One deadline for each connection, in slots of about a millisecond. Moving a deadline costs the same at any number of
 * connections and allocates nothing. A timer never fires early unless it lies beyond the wheel's 34 seconds, so its
 * owner checks what is due and sets it again.
 */
final class TimerWheel {
    static final long NEVER = Long.MAX_VALUE;

    private static final int TICK_SHIFT = 20;
    private static final int SLOTS = 1 << 15;
    private static final int UNSET = -1;

    /** A connection's place in the wheel. */
    static final class Timer {
        final Connection owner;
        private @Nullable Timer previous;
        private @Nullable Timer next;
        private int slot = UNSET;

        Timer(Connection owner) {
            this.owner = owner;
        }
    }

    private final @Nullable Timer[] slots = new Timer[SLOTS];
    private final long[] occupied = new long[SLOTS / Long.SIZE];
    /** No timer is set for a tick before this one. */
    private long cursor;

    private int size;

    void set(Timer timer, long deadlineNs, long nowNs) {
        cancel(timer);
        if (size++ == 0) {
            cursor = nowNs >> TICK_SHIFT;
        }
        long tick = ((deadlineNs - 1) >> TICK_SHIFT) + 1;
        int slot = slotOf(Math.max(cursor, Math.min(tick, cursor + SLOTS - 1)));
        Timer head = slots[slot];
        if (head != null) {
            head.previous = timer;
        }
        timer.next = head;
        timer.slot = slot;
        slots[slot] = timer;
        occupied[slot / Long.SIZE] |= 1L << slot;
    }

    void cancel(Timer timer) {
        if (timer.slot == UNSET) {
            return;
        }
        if (timer.next != null) {
            timer.next.previous = timer.previous;
        }
        if (timer.previous != null) {
            timer.previous.next = timer.next;
        } else {
            slots[timer.slot] = timer.next;
            if (timer.next == null) {
                occupied[timer.slot / Long.SIZE] &= ~(1L << timer.slot);
            }
        }
        timer.previous = null;
        timer.next = null;
        timer.slot = UNSET;
        size--;
    }

    /** Removes and returns a timer that is due, or returns null. */
    @Nullable
    Timer poll(long nowNs) {
        long now = nowNs >> TICK_SHIFT;
        if (size == 0 || cursor > now) {
            return null;
        }
        cursor = Math.min(firstTick(), now + 1);
        Timer due = cursor <= now ? slots[slotOf(cursor)] : null;
        if (due != null) {
            cancel(due);
        }
        return due;
    }

    long nextDeadlineNs() {
        return size == 0 ? NEVER : firstTick() << TICK_SHIFT;
    }

    int size() {
        return size;
    }

    private long firstTick() {
        long tick = cursor;
        while (true) {
            int slot = slotOf(tick);
            long ahead = occupied[slot / Long.SIZE] >>> slot;
            if (ahead != 0) {
                return tick + Long.numberOfTrailingZeros(ahead);
            }
            tick += Long.SIZE - slot % Long.SIZE;
        }
    }

    private static int slotOf(long tick) {
        return (int) tick & (SLOTS - 1);
    }
}
