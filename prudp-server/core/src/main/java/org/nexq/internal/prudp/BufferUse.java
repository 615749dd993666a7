package org.nexq.internal.prudp;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * The buffers of one connection or socket, at a moment when memory is short.
 *
 * @param evict ends the connection or socket, and frees the bytes
 */
public record BufferUse(Holder holder, long bytes, Runnable evict) {
    /** Who pays for buffers: an account, or before login an {@link Address#subscriber}. */
    public record Holder(boolean account, long id) {
        static Holder of(long pid) {
            return new Holder(true, pid);
        }

        public static Holder of(Address address) {
            return new Holder(false, address.subscriber());
        }
    }

    /**
     * Finds the account or address that holds the most, and ends its largest connection or socket. It repeats that
     * until a sixteenth of the limit is free. That margin keeps the search from running for every packet.
     */
    public static void evictLargest(Collection<BufferUse> uses, long limit) {
        Map<Holder, Total> totals = new HashMap<>();
        long used = 0;
        for (BufferUse use : uses) {
            Total total = totals.computeIfAbsent(use.holder, holder -> new Total());
            total.uses.add(use);
            total.bytes += use.bytes;
            used += use.bytes;
        }
        PriorityQueue<Total> largestFirst = new PriorityQueue<>(Comparator.comparingLong(total -> -total.bytes));
        largestFirst.addAll(totals.values());
        while (used > limit - limit / 16) {
            Total total = largestFirst.remove();
            BufferUse victim = total.uses.remove();
            victim.evict.run();
            used -= victim.bytes;
            total.bytes -= victim.bytes;
            if (!total.uses.isEmpty()) {
                largestFirst.add(total);
            }
        }
    }

    private static final class Total {
        final PriorityQueue<BufferUse> uses = new PriorityQueue<>(1, Comparator.comparingLong(use -> -use.bytes));
        long bytes;
    }
}
