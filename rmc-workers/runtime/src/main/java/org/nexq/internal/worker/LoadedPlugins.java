package org.nexq.internal.worker;

import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.Plugin;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.AccountsCopy;
import org.nexq.internal.engine.call.WorkerEnvironment;
import org.nexq.internal.engine.setup.ListedAccounts;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.loader.StockJars;
import org.nexq.internal.log.Logging;
import org.nexq.internal.moderation.ServerTables;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.python.ScriptPlugin;
import org.nexq.internal.store.Store;

/**
 * A server's plugins, loaded from their jars and set up for each game, with what they hold open. Nothing has started
 * yet.
 */
public final class LoadedPlugins implements AutoCloseable {
    /** A game with this plugin is set up in every pool, though not started, since the other games ask it for friends. */
    private static final String FRIENDS = "friends";

    private final StockJars stock;
    private final Store store;
    private final ServerTables serverTables;
    private final LaneFrontLink front;
    private final List<PluginJars> opened = new ArrayList<>();
    private final Map<Integer, LoadedGame> games = new LinkedHashMap<>();
    private final List<PluginHost> hosts = new ArrayList<>();

    /** Games with one accounts file share it in memory. */
    private final Map<Object, Accounts> accountsByFile = new HashMap<>();

    private volatile Runnable onOutageChange = () -> {};

    private LoadedPlugins(Config config, Worker.Options options, Store store) {
        stock = new StockJars(options.stockDir());
        this.store = store;
        serverTables = new ServerTables(store, config.history(), Clock.systemUTC());
        front = new LaneFrontLink(config.workers().callTimeout());
    }

    /** Loads the plugins of some games for their declarations alone, as {@code trace} does. It writes no file. */
    public static LoadedPlugins inspect(Config config, Worker.Options options, Predicate<GameConfig> wanted) {
        // Set-up can reach neither the store nor the secret, so these are never opened.
        return load(config, options, StateDirectory.at(Path.of("")), wanted);
    }

    static LoadedPlugins load(
            Config config, Worker.Options options, StateDirectory directory, Predicate<GameConfig> wanted) {
        return load(config, options, directory, wanted, Store.of(config, directory));
    }

    /** The store closes with the result. */
    public static LoadedPlugins load(
            Config config,
            Worker.Options options,
            StateDirectory directory,
            Predicate<GameConfig> wanted,
            Store store) {
        LoadedPlugins plugins = new LoadedPlugins(config, options, store);
        try {
            List<GameConfig> hosted = config.hosted();
            for (int i = 0; i < hosted.size(); i++) {
                GameConfig game = hosted.get(i);
                int number = i;
                boolean loads = wanted.test(game);
                plugins.hosts.add(Logging.about(game, () -> plugins.setUp(config, number, loads, options, directory)));
            }
            plugins.hosts.forEach(host -> plugins.hosts.forEach(host::shareFriendsWith));
            ConfigChecks.run(config, plugins.games());
            return plugins;
        } catch (RuntimeException e) {
            plugins.close();
            throw e;
        }
    }

    /** Those that were loaded, in the config's order. */
    public Collection<LoadedGame> games() {
        return games.values();
    }

    /** The game in this place of {@link Config#hosted}, or null if it was not loaded. */
    @Nullable
    LoadedGame game(int number) {
        return games.get(number);
    }

    /**
     * A game that was not loaded has a host without plugins: after a reload has moved it to another pool, the front may
     * still hold tasks for it here.
     */
    PluginHost host(int number) {
        return hosts.get(number);
    }

    /** The store of the whole server. */
    Store store() {
        return store;
    }

    ServerTables serverTables() {
        return serverTables;
    }

    LaneFrontLink front() {
        return front;
    }

    void onOutageChange(Runnable action) {
        onOutageChange = action;
    }

    @Override
    public void close() {
        try (stock) {
            hosts.forEach(PluginHost::closeFiles);
            store.close();
        } finally {
            opened.forEach(PluginJars::close);
        }
    }

    private PluginHost setUp(
            Config config, int number, boolean loads, Worker.Options options, StateDirectory directory) {
        GameConfig game = config.hosted().get(number);
        Store own = store.of(game.name());
        ClusterConfig cluster = config.cluster();
        WorkerEnvironment environment = new WorkerEnvironment(
                config,
                game,
                game.game(),
                Clock.systemUTC(),
                directory,
                own,
                accounts(loads ? options.accountsDir() : null, game),
                () -> directory.serverSecret(cluster == null ? null : cluster.secretFile()),
                front.of(number),
                () -> onOutageChange.run());
        if (!loads && !game.plugins().contains(FRIENDS)) {
            return new PluginHost(List.of(), environment, plugin -> false);
        }
        List<Plugin> scripts = config.python().entrySet().stream()
                .filter(script -> script.getValue().serves(game))
                .<Plugin>map(script -> new ScriptPlugin(
                        script.getKey(),
                        script.getValue(),
                        options.scripts().apply(script.getKey(), script.getValue()),
                        Worker.Options.scriptLauncher(options.stockDir())))
                .toList();
        PluginJars jars =
                PluginJars.open(config, game, stock, options.pluginDir().apply(game), scripts);
        opened.add(jars);
        PluginHost host = new PluginHost(
                jars.plugins(),
                environment,
                plugin -> loads && config.poolOf(game.name(), plugin).equals(options.pool()));
        if (loads) {
            games.put(number, new LoadedGame(game, jars, own, host));
        }
        return host;
    }

    private Accounts accounts(@Nullable Path directory, GameConfig game) {
        if (directory == null) {
            return new ListedAccounts();
        }
        return accountsByFile.computeIfAbsent(AccountsCopy.sourceOf(game), source -> {
            ListedAccounts accounts = new ListedAccounts();
            AccountsCopy.forEach(
                    AccountsCopy.of(directory, game),
                    entry -> accounts.add(Account.of(entry.pid(), entry.name(), entry.password())));
            return accounts;
        });
    }
}
