package org.nexq.internal.config;

import java.net.InetAddress;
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

/** Refuses a config in which two listeners want one port. */
final class Ports {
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

    private Ports() {}

    /** Over WebSocket the auth port is TCP, and serves the secure endpoint too. */
    static void requireDistinct(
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
        server.adminPort().ifPresent(port -> ports.claim(new Port(true, port), new Claim("listen.admin-port", null)));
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
