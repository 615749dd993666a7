package org.nexq.internal.prudp;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * Remembers the secure CONNECTs that were accepted, for as long as their tickets are valid. When it is full it forgets
 * the oldest CONNECTs of the accounts that have the most, and refuses those accounts' tickets of that age. So a flood
 * shortens the life of its own account's tickets, and lets no replay in.
 */
final class ReplayGuard {
    private record Ticket(long pid, long expiresEpochSecond) {}

    /** Oldest first. */
    private final Map<Long, Ticket> ticketByUse = new LinkedHashMap<>();
    /** For each account, the latest expiry among the uses that were forgotten early. */
    private final Map<Long, Long> forgottenUpTo = new HashMap<>();

    private final int capacity;

    ReplayGuard(int capacity) {
        this.capacity = capacity;
    }

    /** Notes a use of a ticket, and returns whether it is the first. */
    boolean firstUse(long use, long pid, long expiresEpochSecond, long nowEpochSecond) {
        if (expiresEpochSecond <= forgottenUpTo.getOrDefault(pid, Long.MIN_VALUE)
                || ticketByUse.putIfAbsent(use, new Ticket(pid, expiresEpochSecond)) != null) {
            return false;
        }
        Iterator<Ticket> oldestFirst = ticketByUse.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().expiresEpochSecond() < nowEpochSecond) {
            oldestFirst.remove();
        }
        if (ticketByUse.size() > capacity) {
            forgottenUpTo.values().removeIf(expiry -> expiry < nowEpochSecond);
            forget(Math.max(1, capacity / 8));
        }
        return true;
    }

    void save(NexWriter out) {
        out.s32(ticketByUse.size());
        ticketByUse.forEach((use, ticket) -> out.u64(use).u64(ticket.pid()).u64(ticket.expiresEpochSecond()));
        out.s32(forgottenUpTo.size());
        forgottenUpTo.forEach((pid, expiry) -> out.u64(pid).u64(expiry));
    }

    void load(NexReader in) {
        for (int left = in.s32(); left > 0; left--) {
            ticketByUse.put(in.u64(), new Ticket(in.u64(), in.u64()));
        }
        for (int left = in.s32(); left > 0; left--) {
            forgottenUpTo.put(in.u64(), in.u64());
        }
    }

    private void forget(int count) {
        Map<Long, Integer> usesByPid = new HashMap<>();
        ticketByUse.values().forEach(ticket -> usesByPid.merge(ticket.pid(), 1, Integer::sum));
        int allowance = Collections.max(usesByPid.values());
        while (excess(usesByPid.values(), allowance) < count) {
            allowance -= Math.max(1, allowance / 8);
        }
        int remaining = ticketByUse.size() - count;
        Iterator<Ticket> oldestFirst = ticketByUse.values().iterator();
        while (ticketByUse.size() > remaining) {
            Ticket ticket = oldestFirst.next();
            if (usesByPid.merge(ticket.pid(), -1, Integer::sum) >= allowance) {
                forgottenUpTo.merge(ticket.pid(), ticket.expiresEpochSecond(), Math::max);
                oldestFirst.remove();
            }
        }
    }

    private static int excess(Collection<Integer> uses, int allowance) {
        return uses.stream().mapToInt(each -> Math.max(0, each - allowance)).sum();
    }
}
