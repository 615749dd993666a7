package org.nexq.internal.prudp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.limit.SharedLimit;

/** An engine's connections, by route, link and address. One that has closed may stay a while to repeat its last ack. */
final class ConnectionTable {
    private final Map<PeerRoute, Connection> byRoute = new HashMap<>();
    private final IdentityHashMap<Link, Set<Connection>> byLink = new IdentityHashMap<>();
    private final Map<Long, Integer> countBySubscriber = new HashMap<>();
    private final PeerRoute probe = new PeerRoute();
    private final long seed;
    private int live;

    SharedLimit shared = SharedLimit.alone();

    ConnectionTable(long seed) {
        this.seed = seed;
    }

    /** A route that is valid until the next call. */
    PeerRoute route(Link link, Address peer, int localPort, int remotePort) {
        return probe.set(link, peer, localPort, remotePort, seed);
    }

    @Nullable
    Connection get(PeerRoute route) {
        return byRoute.get(route);
    }

    void add(Connection connection) {
        PeerRoute route = connection.session.route;
        byRoute.put(route, connection);
        byLink.computeIfAbsent(route.link, link -> new LinkedHashSet<>(2)).add(connection);
        countBySubscriber.merge(route.address.subscriber(), 1, Integer::sum);
        live++;
        shared.add(1);
    }

    /** Stops counting a connection. It still gets its packets until it is {@linkplain #remove removed}. */
    void retire(Connection connection) {
        PeerRoute route = connection.session.route;
        byLink.computeIfPresent(route.link, (link, all) -> all.remove(connection) && all.isEmpty() ? null : all);
        countBySubscriber.computeIfPresent(route.address.subscriber(), (key, count) -> count > 1 ? count - 1 : null);
        live--;
        shared.add(-1);
    }

    void remove(Connection connection) {
        byRoute.remove(connection.session.route, connection);
    }

    Set<Connection> on(Link link) {
        return byLink.getOrDefault(link, Set.of());
    }

    int countFrom(Address address) {
        return countBySubscriber.getOrDefault(address.subscriber(), 0);
    }

    List<Connection> snapshot() {
        return byLink.values().stream().flatMap(Set::stream).toList();
    }

    /** The live connections, and then those that linger. */
    List<Connection> all() {
        List<Connection> all = new ArrayList<>(byRoute.size());
        byLink.values().forEach(all::addAll);
        if (lingering() > 0) {
            byRoute.values().stream().filter(Connection::isClosed).forEach(all::add);
        }
        return all;
    }

    int live() {
        return live;
    }

    int lingering() {
        return byRoute.size() - live;
    }

    /** The entries of the largest index: zero only when all are empty. */
    int size() {
        return Math.max(byRoute.size(), Math.max(byLink.size(), countBySubscriber.size()));
    }
}
