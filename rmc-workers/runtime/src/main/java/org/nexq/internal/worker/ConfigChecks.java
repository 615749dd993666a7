package org.nexq.internal.worker;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.nexq.internal.config.Config;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.process.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the names in a config that have no effect in any game, which only the loaded plugins can tell. */
final class ConfigChecks {
    private static final Logger LOG = LoggerFactory.getLogger(ConfigChecks.class);
    private static final List<Integer> LOGIN_PROTOCOLS = List.of(10, 11);

    private ConfigChecks() {}

    /** Skips each check that would need a game which this process has not loaded. */
    static void run(Config config, Collection<LoadedGame> games) {
        config.pools().forEach((pool, members) -> {
            List<LoadedGame> own = games.stream()
                    .filter(game -> config.runsIn(game.config().name(), pool))
                    .toList();
            if (!config.games().isEmpty()
                    && own.size()
                            == config.games().keySet().stream()
                                    .filter(game -> config.runsIn(game, pool))
                                    .count()) {
                List<String> running = own.stream()
                        .flatMap(game -> game.pluginNames().stream())
                        .toList();
                members.plugins().stream()
                        .filter(plugin -> !running.contains(plugin))
                        .findFirst()
                        .ifPresent(plugin -> {
                            throw Failure.usage("pools." + pool + ".plugins names " + plugin
                                    + ", which no game of that pool runs; correct the name, or list it under plugins.");
                        });
            }
        });
        if (games.size() == config.hosted().size()) {
            warnOfMethods(games);
        }
    }

    /** An entry may be meant for a later plugin or release, so it is no error. */
    private static void warnOfMethods(Collection<LoadedGame> games) {
        Set<String> unmatched = new TreeSet<>();
        games.forEach(game -> unmatched.addAll(game.config().methods().deny()));
        for (LoadedGame game : games) {
            for (MethodSignature off : game.host().turnedOff()) {
                unmatched.removeAll(List.of(off.ids(), Integer.toString(off.protocol())));
            }
            for (int protocol : LOGIN_PROTOCOLS) {
                if (game.host().turnedOff().stream().anyMatch(off -> off.protocol() == protocol)
                        && game.host().routes().stream()
                                .noneMatch(route -> route.signature().protocol() == protocol)) {
                    game.config()
                            .logger(ConfigChecks.class.getName())
                            .warn("methods turns all of protocol {} off, which players log in by.", protocol);
                }
            }
        }
        if (!unmatched.isEmpty()) {
            LOG.warn(
                    "methods.deny lists {}, which no plugin has; 'nexq methods' shows the ids.",
                    String.join(", ", unmatched));
        }
    }
}
