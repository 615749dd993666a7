package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.util.AttributeKey;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.prudp.Address;

/** Counts the open TCP sockets of a game's listeners, in total and by address, and holds them to the limits. */
final class SocketLimiter {
    private static final AttributeKey<InetSocketAddress> PLAYER = AttributeKey.valueOf("player");

    private final LimitsConfig limits;
    private final SocketFaults faults;
    private final Map<Long, Integer> bySubscriber = new HashMap<>();
    private final SharedLimit shared;
    private final Set<Channel> open = new HashSet<>();

    SocketLimiter(LimitsConfig limits, SharedLimit shared, SocketFaults faults) {
        this.shared = shared;
        this.limits = limits;
        this.faults = faults;
    }

    /** Counts a new socket until it closes, unless it is one too many. */
    synchronized boolean admit(Channel socket) {
        if (open.size() >= shared.of(limits.sockets())) {
            faults.count(SocketFault.TOO_MANY_SOCKETS);
            return false;
        }
        count(socket);
        return true;
    }

    /** Records a socket's player, and counts the socket for that address until it closes, unless it is one too many. */
    synchronized boolean admitFrom(Channel socket, InetSocketAddress player) {
        Address address = Address.of(player);
        boolean exempt = limits.exemptLoopback() && address.isLoopback();
        if (!exempt && bySubscriber.getOrDefault(address.subscriber(), 0) >= limits.socketsPerAddress()) {
            faults.count(SocketFault.TOO_MANY_SOCKETS_FROM_ADDRESS);
            return false;
        }
        countFrom(socket, player);
        return true;
    }

    /** Counts a socket that the previous front had admitted, whatever the limits are now. */
    synchronized void adopt(Channel socket, InetSocketAddress player) {
        count(socket);
        countFrom(socket, player);
    }

    /** The address of an admitted socket's player, who may be behind a proxy. */
    static InetSocketAddress playerOf(Channel socket) {
        return socket.attr(PLAYER).get();
    }

    synchronized int open() {
        return open.size();
    }

    synchronized List<Channel> sockets() {
        return List.copyOf(open);
    }

    private void count(Channel socket) {
        open.add(socket);
        shared.add(1);
        socket.closeFuture().addListener(closed -> release(socket));
    }

    private void countFrom(Channel socket, InetSocketAddress player) {
        socket.attr(PLAYER).set(player);
        if (open.contains(socket)) {
            bySubscriber.merge(Address.of(player).subscriber(), 1, Integer::sum);
        }
    }

    /** Frees both counts at once, so that the place of a closed socket can be taken as soon as it shows as free. */
    private synchronized void release(Channel socket) {
        open.remove(socket);
        shared.add(-1);
        InetSocketAddress player = socket.attr(PLAYER).get();
        if (player != null) {
            bySubscriber.computeIfPresent(
                    Address.of(player).subscriber(), (subscriber, count) -> count == 1 ? null : count - 1);
        }
    }
}
