package org.nexq.internal.config;

import static org.nexq.internal.config.InvalidKey.require;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.model.Game;

/**
 * The whole of {@code nexq.yaml}, checked and with every default filled in. Paths are absolute.
 *
 * @param dir the state directory, unless the command line names one
 * @param pools every pool by name, {@code default} first
 * @param games by name, in order of name. The keys that they also have are then only their defaults; see {@link
 *     #hosted}.
 * @param titles the config's own, whose defaults are already in the other components
 * @param cluster null on a single node
 */
public record Config(
        @Nullable Path dir,
        Game game,
        ListenConfig listen,
        PrudpConfig prudp,
        LimitsConfig limits,
        FrontConfig front,
        WorkersConfig workers,
        @Setting("{}") Map<String, PoolConfig> pools,
        @Setting("{}") Map<String, PythonConfig> python,
        QueueConfig queue,
        @Nullable Path accounts,
        DemoConfig demo,
        @Setting("[auth, secure]") List<String> plugins,
        @Setting("plugins") Path pluginDir,
        @Setting("{}") PluginSettings settings,
        MethodsConfig methods,
        @Setting("{}") Map<String, GameConfig> games,
        @Setting("{}") Map<String, Title> titles,
        StoreConfig store,
        HistoryConfig history,
        @Nullable ClusterConfig cluster,
        LogConfig log,
        @Setting(value = "10s", min = 0) Duration shutdownTimeout) {
    static final String NAME_RULE = "must be a name of up to 64 letters, digits, - and _";

    private static final int DEFAULT_OBJECT_PORT = 60_003;
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

    public Config {
        game = within(limits, game);
        Map<String, GameConfig> named = new TreeMap<>();
        games.forEach((name, each) -> named.put(
                name, each.with(within(limits, each.game()), each.methods().alsoDenying(methods.deny()))));
        games = Collections.unmodifiableMap(named);
        pools = withDefaultPool(workers, withScripts(pools, python, games.keySet()), games.keySet());
        require(
                cluster == null || store.isPostgres(),
                "cluster",
                "needs a PostgreSQL store.url, because nodes cannot share SQLite");
        Map<String, PoolConfig> allPools = pools;
        Ports.requireDistinct(
                listen,
                games.isEmpty()
                        ? List.of(new GameConfig(
                                "", game, listen, prudp, accounts, demo, plugins, pluginDir, settings, methods))
                        : games.values(),
                each -> objectPort(each, allPools, store, cluster));
    }

    /**
     * Reads a config.
     *
     * @param file null for the demo
     * @param overrides each {@code KEY=VALUE}, as given to {@code --set}
     */
    public static Config load(@Nullable Path file, List<String> overrides) {
        return ConfigLoader.load(file, file, overrides, System.getenv());
    }

    /** The demo's config with some keys changed, each as {@code KEY=VALUE}. */
    public static Config of(String... overrides) {
        return load(null, List.of(overrides));
    }

    /** The games that the server runs, in order of name. A game's place in this list is its number on the lanes. */
    public List<GameConfig> hosted() {
        return games.isEmpty()
                ? List.of(
                        new GameConfig("", game, listen, prudp, accounts, demo, plugins, pluginDir, settings, methods))
                : List.copyOf(games.values());
    }

    /** The name of the pool that runs one of a game's plugins. Of several that apply, the most specific is taken. */
    public String poolOf(String gameName, String plugin) {
        return pools.entrySet().stream()
                .filter(pool -> pool.getValue().covers(gameName, plugin))
                .max(Comparator.comparingInt(pool -> pool.getValue().precedence()))
                .orElseThrow()
                .getKey();
    }

    /** The plugins that pools switch on for a game. On a server with several games, the pool must name the game. */
    public Stream<String> pooledPlugins(GameConfig of) {
        return pooledPlugins(of, pools);
    }

    /**
     * The name that identifies a game across a reload. On a single node, the unnamed game and the game {@code default}
     * count as the same.
     */
    public String identityOf(GameConfig of) {
        return cluster == null ? of.storedName() : of.name();
    }

    /** The port on which the front serves a game's files, if it does. */
    public OptionalInt objectPort(GameConfig of) {
        return objectPort(of, pools, store, cluster);
    }

    /** Whether a pool may run any plugin of a game. */
    public boolean runsIn(String gameName, String pool) {
        boolean takenWhole = pools.values().stream()
                .anyMatch(each -> each.plugins().isEmpty() && each.games().contains(gameName));
        List<String> own = Objects.requireNonNull(pools.get(pool)).games();
        return own.isEmpty() ? !takenWhole : own.contains(gameName);
    }

    /**
     * Where in the state directory a game's self-signed certificate is. Games with the top level's public host share
     * one.
     */
    public String tlsDirectory(GameConfig of) {
        return of.listen().publicHost().equals(listen.publicHost()) ? "tls" : "tls/" + of.name();
    }

    private static Stream<String> pooledPlugins(GameConfig of, Map<String, PoolConfig> pools) {
        return pools.values().stream()
                .filter(pool -> !of.isNamed() || pool.games().contains(of.name()))
                .flatMap(pool -> pool.plugins().stream());
    }

    /** The default port is opened only for DataStore, so that other servers take no port that they do not need. */
    private static OptionalInt objectPort(
            GameConfig of, Map<String, PoolConfig> pools, StoreConfig store, @Nullable ClusterConfig cluster) {
        if (store.s3() != null || cluster != null) {
            return OptionalInt.empty();
        } else if (of.listen().objectPort() != 0) {
            return OptionalInt.of(of.listen().objectPort());
        }
        return Stream.concat(of.plugins().stream(), pooledPlugins(of, pools)).anyMatch("datastore"::equalsIgnoreCase)
                ? OptionalInt.of(DEFAULT_OBJECT_PORT)
                : OptionalInt.empty();
    }

    private static Game within(LimitsConfig limits, Game game) {
        return game.toBuilder()
                .maxListLength(limits.listLength())
                .maxDepth(limits.nestingDepth())
                .build();
    }

    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    private static Map<String, PoolConfig> withScripts(
            Map<String, PoolConfig> pools, Map<String, PythonConfig> scripts, Set<String> games) {
        Map<String, PoolConfig> all = new LinkedHashMap<>(pools);
        scripts.forEach((name, script) -> {
            String key = "python." + name;
            require(
                    name.matches("[a-z][a-z0-9-]{0,39}"),
                    key,
                    "must be a name of up to 40 lower-case letters, digits and hyphens");
            require(
                    !name.equals(PoolConfig.DEFAULT) && all.put(name, script.pool(name)) == null,
                    key,
                    "has the name of a pool");
            String game = script.game();
            require(game != null || games.isEmpty(), key, "needs game, since the server has several");
            require(
                    game == null || games.contains(game),
                    key + ".game",
                    "names " + game + ", which is not in games" + Spelling.didYouMean(String.valueOf(game), games));
        });
        return all;
    }

    private static Map<String, PoolConfig> withDefaultPool(
            WorkersConfig workers, Map<String, PoolConfig> named, Set<String> games) {
        Map<String, PoolConfig> all = new LinkedHashMap<>();
        all.put(PoolConfig.DEFAULT, new PoolConfig(List.of(), List.of(), workers.min(), workers.max(), false));
        Map<String, String> poolByMember = new HashMap<>();
        named.forEach((name, pool) -> {
            String key = "pools." + name;
            require(isName(name), key, NAME_RULE);
            require(all.put(name, pool) == null, key, "is sized by the workers section, and cannot be listed here");
            require(
                    !pool.plugins().isEmpty() || !pool.games().isEmpty(),
                    key + ".plugins",
                    "must name at least one plugin");
            for (String game : pool.games()) {
                require(
                        games.contains(game),
                        key + ".games",
                        "names " + game + ", which is not in games" + Spelling.didYouMean(game, games));
            }
            for (String member : pool.members()) {
                String other = poolByMember.put(member, name);
                require(
                        other == null,
                        key + (pool.plugins().isEmpty() ? ".games" : ".plugins"),
                        "names " + member + ", which already runs in " + other);
            }
        });
        return Collections.unmodifiableMap(all);
    }
}
