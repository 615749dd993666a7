package org.nexq.internal.config;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.model.Dialect;

/** The ports of a config's listeners. It refuses a config in which two want one port. */
public final class Ports {
    public record Listener(String key, boolean tcp, InetSocketAddress address) {}

    private record Port(boolean tcp, int number) {}

    private record Claim(String key, @Nullable InetAddress address) {
        boolean overlaps(Claim other) {
            return address == null
                    || other.address == null
                    || address.isAnyLocalAddress()
                    || other.address.isAnyLocalAddress()
                    || address.equals(other.address);
        }
    }

    private final Map<Port, List<Claim>> taken = new HashMap<>();

    private final List<Listener> listeners = new ArrayList<>();

    private Ports() {}

    public static List<Listener> of(Config config) {
        return requireDistinct(config.listen(), config.hosted(), config::objectPort);
    }

    /** Over WebSocket the auth port is TCP, and serves the secure endpoint too. */
    static List<Listener> requireDistinct(
            ListenConfig server, Collection<GameConfig> games, Function<GameConfig, OptionalInt> objectPorts) {
        Ports ports = new Ports();
        for (GameConfig game : games) {
            boolean webSocket = game.game().dialect().version() == Dialect.Version.LITE;
            ports.claim(game, "auth-port", webSocket, game.listen().authPort());
            if (!webSocket) {
                ports.claim(game, "secure-port", false, game.listen().securePort());
            }
            game.listen().healthPort().ifPresent(port -> ports.claim(game, "health-port", false, port));
        }
        server.adminPort().ifPresent(port -> {
            ports.claim(new Port(true, port), new Claim("listen.admin-port", null));
            ports.listeners.add(
                    new Listener("listen.admin-port", true, new InetSocketAddress(server.adminAddress(), port)));
        });
        games.forEach(game -> game.listen().hppPort().ifPresent(port -> ports.claim(game, "hpp-port", true, port)));
        // Games that would listen alike share one file server.
        Set<List<?>> fileServers = new HashSet<>();
        for (GameConfig game : games) {
            objectPorts.apply(game).ifPresent(port -> {
                if (fileServers.add(howItListens(game.listen(), port))) {
                    ports.claim(game, "object-port", true, port);
                }
            });
        }
        return ports.listeners;
    }

    private static List<?> howItListens(ListenConfig listen, int port) {
        return Arrays.asList(
                port,
                listen.address(),
                listen.proxyProtocol(),
                listen.legacyTls(),
                listen.certificate(),
                listen.legacyTls() ? listen.publicHost() : null);
    }

    private void claim(GameConfig game, String key, boolean tcp, int number) {
        listeners.add(new Listener(
                game.key("listen." + key),
                tcp,
                new InetSocketAddress(game.listen().address(), number)));
        claim(
                new Port(tcp, number),
                new Claim(game.key("listen." + key), game.listen().address()));
    }

    private void claim(Port port, Claim claim) {
        List<Claim> others = taken.computeIfAbsent(port, free -> new ArrayList<>());
        for (Claim other : others) {
            InvalidKey.require(
                    !claim.overlaps(other), claim.key, "is the same as " + other.key + " (" + port.number + ")");
        }
        others.add(claim);
    }
}
