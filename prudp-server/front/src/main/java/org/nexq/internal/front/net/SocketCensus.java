package org.nexq.internal.front.net;

import java.util.HashMap;
import java.util.Map;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.prudp.Address;

/** Counts the open TCP sockets of all listeners, in total and by address, and holds them to the limits. */
final class SocketCensus {
    private final LimitsConfig limits;
    private final SocketFaults faults;
    private final Map<Long, Integer> bySubscriber = new HashMap<>();
    private int open;

    SocketCensus(LimitsConfig limits, SocketFaults faults) {
        this.limits = limits;
        this.faults = faults;
    }

    /** Counts a new socket, unless it is one too many. One that was admitted must be released. */
    synchronized boolean admit(Address peer) {
        if (open >= limits.sockets()) {
            faults.count(SocketFault.TOO_MANY_SOCKETS);
            return false;
        }
        boolean exempt = limits.exemptLoopback() && peer.isLoopback();
        if (!exempt && bySubscriber.getOrDefault(peer.subscriber(), 0) >= limits.socketsPerAddress()) {
            faults.count(SocketFault.TOO_MANY_SOCKETS_FROM_ADDRESS);
            return false;
        }
        bySubscriber.merge(peer.subscriber(), 1, Integer::sum);
        open++;
        return true;
    }

    synchronized void release(Address peer) {
        bySubscriber.computeIfPresent(peer.subscriber(), (subscriber, count) -> count == 1 ? null : count - 1);
        open--;
    }

    synchronized int open() {
        return open;
    }
}
