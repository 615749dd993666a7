package org.nexq.internal.prudp;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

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

    /**
     * The slots, in pages of 64. Only a page with a timer in it exists, so that a game with few players takes little
     * memory.
     */
    private final @Nullable Timer[] @Nullable [] pages = new Timer[SLOTS / Long.SIZE][];

    private final ArrayDeque<@Nullable Timer[]> sparePages = new ArrayDeque<>();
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
        if (occupied[slot / Long.SIZE] == 0) {
            pages[slot / Long.SIZE] = sparePages.isEmpty() ? new Timer[Long.SIZE] : sparePages.pop();
        }
        Timer head = pageOf(slot)[slot % Long.SIZE];
        if (head != null) {
            head.previous = timer;
        }
        timer.next = head;
        timer.slot = slot;
        pageOf(slot)[slot % Long.SIZE] = timer;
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
            pageOf(timer.slot)[timer.slot % Long.SIZE] = timer.next;
            if (timer.next == null) {
                vacate(timer.slot);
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
        Timer due = cursor <= now ? pageOf(slotOf(cursor))[slotOf(cursor) % Long.SIZE] : null;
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

    /** Writes the timers so that those of one slot will fire in the same order. */
    void save(NexWriter out, ToIntFunction<Connection> numbers) {
        out.u64(cursor).s32(size);
        for (long tick = cursor, left = size; left > 0; tick++) {
            int slot = slotOf(tick);
            Timer timer = pages[slot / Long.SIZE] == null ? null : pageOf(slot)[slot % Long.SIZE];
            while (timer != null && timer.next != null) {
                timer = timer.next;
            }
            for (; timer != null; timer = timer.previous, left--) {
                out.s32(numbers.applyAsInt(timer.owner)).u64(tick);
            }
        }
    }

    void load(NexReader in, List<Connection> connections) {
        cursor = in.u64();
        for (int left = in.s32(); left > 0; left--) {
            set(connections.get(in.s32()).timer, in.u64() << TICK_SHIFT, cursor << TICK_SHIFT);
        }
    }

    private void vacate(int slot) {
        occupied[slot / Long.SIZE] &= ~(1L << slot);
        if (occupied[slot / Long.SIZE] == 0) {
            sparePages.push(pageOf(slot));
            pages[slot / Long.SIZE] = null;
        }
    }

    private @Nullable Timer[] pageOf(int slot) {
        return Objects.requireNonNull(pages[slot / Long.SIZE]);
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
