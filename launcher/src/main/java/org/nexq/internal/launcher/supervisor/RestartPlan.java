package org.nexq.internal.launcher.supervisor;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.status.FrontStatus;
import org.nexq.model.Dialect;
import org.nexq.model.Game;

/**
 * Which players a restart can keep.
 *
 * @param obstacle why no front can take over from the serving one, which must then stop first; otherwise null
 * @param dropped the serving games whose players cannot stay in any case, each with the reason
 * @param atRisk those, and the games in which a script disconnects the players whom it knew
 */
record RestartPlan(
        @Nullable String obstacle, Map<String, String> dropped, Map<String, String> atRisk, boolean changesStore) {
    /** The versions are the two fronts' answers to {@code HandoverVersion}. */
    static RestartPlan between(Generation serving, String servingVersion, Generation next, String nextVersion) {
        Config before = serving.config();
        Config after = next.config();
        List<String> obstacles = new ArrayList<>();
        if (servingVersion.isEmpty() || nextVersion.isEmpty()) {
            obstacles.add("only a front that uses epoll (listen.native-transport) can pass its sockets on");
        } else if (!servingVersion.equals(nextVersion)) {
            obstacles.add("the new release has another handover version");
        }
        boolean changesStore = !storeOf(before).equals(storeOf(after));
        if (changesStore) {
            obstacles.add("store.url has changed");
        }
        if (!membershipOf(serving).equals(membershipOf(next))) {
            obstacles.add("the node's name or secret has changed, or whether it is in a cluster");
        }
        Map<Integer, InetAddress> hosts = hostsByPort(before);
        hostsByPort(after).forEach((port, host) -> {
            if (!hosts.getOrDefault(port, host).equals(host)) {
                obstacles.add("port " + port + " moves to another address");
            }
        });

        Map<String, String> dropped = new LinkedHashMap<>();
        for (GameConfig game : before.hosted()) {
            Optional<GameConfig> successor = after.hosted().stream()
                    .filter(each -> after.identityOf(each).equals(before.identityOf(game)))
                    .findAny();
            (successor.isEmpty() ? Optional.of("the game is removed") : whyDropped(game, successor.get()))
                    .ifPresent(reason -> dropped.put(game.name(), reason));
        }
        Map<String, String> atRisk = new HashMap<>(dropped);
        before.python().forEach((name, script) -> {
            if (serving.hasSameScriptAs(next, name) && !serving.binaries().isSameAs(next.binaries())) {
                atRisk.putIfAbsent(
                        Objects.requireNonNullElse(script.game(), ""), "an upgrade loses the state of python." + name);
            }
        });
        return new RestartPlan(obstacles.isEmpty() ? null : obstacles.get(0), dropped, atRisk, changesStore);
    }

    /** Says how many players would be disconnected and why, if there are any. */
    Optional<String> losses(FrontStatus front) {
        List<FrontStatus.Game> games = front.games().stream()
                .filter(game -> game.online() > 0 && (obstacle != null || atRisk.containsKey(game.name())))
                .toList();
        int players = games.stream().mapToInt(FrontStatus.Game::online).sum();
        String reason = obstacle != null
                ? obstacle
                : games.stream()
                        .map(game -> (game.name().isEmpty() ? "" : game.name() + ": ") + atRisk.get(game.name()))
                        .collect(Collectors.joining("; "));
        return players == 0
                ? Optional.empty()
                : Optional.of(players + (players == 1 ? " player (" : " players (") + reason + ")");
    }

    private static Optional<String> whyDropped(GameConfig before, GameConfig after) {
        boolean lite = before.game().dialect().version() == Dialect.Version.LITE;
        if (lite && before.listen().tls()) {
            return Optional.of("TLS that ends in the front cannot be handed over");
        } else if (!withoutLimits(before.game()).equals(withoutLimits(after.game()))) {
            return Optional.of("the game section has changed");
        }
        boolean samePorts = before.listen().authPort() == after.listen().authPort()
                && (lite || before.listen().securePort() == after.listen().securePort());
        return samePorts ? Optional.empty() : Optional.of("its ports have changed");
    }

    /** Evens out the decoding limits, which may change without making it another game to a connected client. */
    static Game withoutLimits(Game game) {
        return game.toBuilder().maxListLength(1).maxDepth(1).build();
    }

    /** New credentials lead to the same store. */
    private static String storeOf(Config config) {
        return String.valueOf(config.store().url())
                .replaceAll("[?&](user|password)=[^&]*", "")
                .replaceFirst("[?&]", "?");
    }

    private static List<Object> membershipOf(Generation generation) {
        ClusterConfig cluster = generation.config().cluster();
        return cluster == null ? List.of() : Arrays.asList(cluster.node(), generation.frontFile("cluster.secret-file"));
    }

    private static Map<Integer, InetAddress> hostsByPort(Config config) {
        Map<Integer, InetAddress> hosts = new HashMap<>();
        config.listen()
                .adminPort()
                .ifPresent(port -> hosts.put(port, config.listen().adminAddress()));
        for (GameConfig game : config.hosted()) {
            ListenConfig listen = game.listen();
            Stream.of(
                            OptionalInt.of(listen.authPort()),
                            OptionalInt.of(listen.securePort()),
                            listen.hppPort(),
                            listen.healthPort(),
                            config.objectPort(game))
                    .flatMapToInt(OptionalInt::stream)
                    .forEach(port -> hosts.put(port, listen.address()));
        }
        return hosts;
    }
}
