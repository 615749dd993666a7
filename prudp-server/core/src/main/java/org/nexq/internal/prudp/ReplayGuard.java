package org.nexq.internal.prudp;

import java.util.Iterator;
import java.util.LinkedHashMap;

/**
 * Remembers the secure CONNECTs that were accepted, for as long as their tickets are valid. When it is full it forgets
 * the oldest and refuses tickets as old as that one, so a flood shortens the life of tickets but lets no replay in.
 */
final class ReplayGuard {
    private final LinkedHashMap<Long, Long> expiryByUse = new LinkedHashMap<>();
    private final int capacity;
    private long forgottenUpTo = Long.MIN_VALUE;

    ReplayGuard(int capacity) {
        this.capacity = capacity;
    }

    /** Notes a use of a ticket, and returns whether it is the first. */
    boolean firstUse(long use, long expiresEpochSecond, long nowEpochSecond) {
        if (expiresEpochSecond <= forgottenUpTo || expiryByUse.putIfAbsent(use, expiresEpochSecond) != null) {
            return false;
        }
        Iterator<Long> expiries = expiryByUse.values().iterator();
        while (expiries.hasNext()) {
            long expiry = expiries.next();
            if (expiry >= nowEpochSecond) {
                if (expiryByUse.size() <= capacity) {
                    break;
                }
                forgottenUpTo = Math.max(forgottenUpTo, expiry);
            }
            expiries.remove();
        }
        return true;
    }
}
