package org.nexq.internal.engine.setup;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Friends;
import org.nexq.api.Import;
import org.nexq.api.Interceptor;
import org.nexq.api.Listener;
import org.nexq.api.Plugin;
import org.nexq.api.SetupException;
import org.nexq.api.Task;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.control.Registration;
import org.nexq.internal.engine.call.Encodings;
import org.nexq.internal.engine.call.ErrorMapper;
import org.nexq.internal.engine.call.HandlerRunner;
import org.nexq.internal.engine.call.HandlerScope;
import org.nexq.internal.engine.call.HandlerTable;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.PluginContext;
import org.nexq.internal.engine.call.PluginServices;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.engine.call.WorkerEnvironment;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.files.GameFiles;
import org.nexq.internal.loader.StockPlugins;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.model.Encoding;

/**
 * One game's plugins, set up and checked against each other. Every pool sets up all of them, so that hooks, wrappers
 * and conflicts reach across pools, and then starts and announces its own.
 */
public final class PluginHost implements HandlerTable {
    public static final String PLUGIN_NAME = "[a-z][a-z0-9-]{0,39}";
    public static final String PLUGIN_NAME_RULE =
            "a name has up to 40 lower-case letters, digits and hyphens, and starts with a letter";

    private final PluginServices services;
    private final Predicate<String> inPool;
    private final Map<String, Declarations> plugins = new LinkedHashMap<>();
    private final MethodTable methods;
    private final List<Interceptor> interceptors = new ArrayList<>();
    private final ErrorMapper errors = new ErrorMapper();
    private final List<Declarations> started = new ArrayList<>();
    private final StartHooks startHooks = new StartHooks();
    private final Interceptor startGuard = (call, rest) -> {
        startHooks.requireStarted(Objects.requireNonNull(route(call.protocolId(), call.methodId()))
                .plugin());
        rest.run();
    };
    private final boolean clustered;
    private final String game;

    /**
     * A non-blocking handler that hangs stops its whole worker. So on a server with several games, handlers run on the
     * lane thread only if all plugins of their game are stock ones.
     */
    private final boolean mayUseLaneThread;

    /**
     * Sets the plugins up, and touches neither the store nor the front.
     *
     * @param inPool whether a plugin of this name runs here
     * @throws Failure naming the plugins at fault
     */
    public PluginHost(List<Plugin> toSetUp, WorkerEnvironment environment, Predicate<String> inPool) {
        this.inPool = inPool;
        services = new PluginServices(environment);
        clustered = environment.config().cluster() != null;
        StockPlugins.withoutReplaced(toSetUp)
                .forEach(plugin -> setUp(plugin, StockPlugins.hasStockName(plugin, toSetUp)));
        game = environment.gameConfig().name();
        mayUseLaneThread = environment.config().games().size() < 2
                || plugins.values().stream().allMatch(plugin -> plugin.stock);
        Precedence precedence = new Precedence(plugins.values());
        SharedDeclarations shared = new SharedDeclarations(plugins.values(), precedence);
        try {
            Encodings encodings = new Encodings(environment.game(), shared.dataTypes());
            methods = new MethodTable(
                    List.copyOf(plugins.values()),
                    precedence,
                    environment.game(),
                    environment.gameConfig().methods(),
                    encodings);
            services.assemble(shared.hooks(environment.accounts(), services), encodings);
        } catch (SetupException e) {
            throw Failure.usage(String.valueOf(e.getMessage()));
        }
        precedence.log();
        for (Declarations plugin : plugins.values()) {
            for (Interceptor interceptor : plugin.interceptors) {
                interceptors.add((call, rest) -> plugin.run(() -> interceptor.intercept(call, rest)));
            }
        }
        Logging.context(HandlerScope::logContext);
    }

    /** Gives another game the friends that a plugin of this one supplies to all games. */
    public void shareFriendsWith(PluginHost other) {
        for (Declarations plugin : plugins.values()) {
            Friends friends = plugin.friendsForAllGames;
            if (friends != null) {
                Friends shared = pid -> services.runForOtherGame(() -> friends.friendsOf(pid));
                other.services.addHookIfAbsent(Friends.class, plugin.inOwnLoader(Friends.class, shared));
            }
        }
    }

    /** Brings the tables of the plugins that run here up to date. */
    public void migrate() {
        present().forEach(plugin -> {
            try {
                plugin.migrations().forEach(services.environment().store()::migrate);
            } catch (StoreException e) {
                throw new Failure(Failure.RUNTIME, String.valueOf(e.getMessage()), e);
            }
        });
    }

    /** The migrations of every pool's plugins, by plugin. */
    public Map<String, List<Migration>> migrations() {
        Map<String, List<Migration>> migrations = new LinkedHashMap<>();
        plugins.values().forEach(plugin -> migrations.putAll(plugin.migrations()));
        migrations.values().removeIf(List::isEmpty);
        return migrations;
    }

    /**
     * Runs the start hooks that have not yet succeeded. If one fails, {@link #stop} still undoes those of the plugins
     * that have started. The first run must come before any call.
     */
    public synchronized void start() {
        try {
            startHooks.run(
                    present().toList(),
                    (plugin, task) -> runForStartUp(
                            plugin,
                            "failed to start",
                            () -> runHook(plugin, HandlerScope.Mode.STARTING, "onStart", task)),
                    started::add);
        } catch (Failure e) {
            // Only a worker that has had to wait for the store pays for the guard.
            if (!interceptors.contains(startGuard)) {
                interceptors.add(0, startGuard);
            }
            throw e;
        }
    }

    /** Runs the stop hooks of the plugins that have started, last first. If one fails, the others still run. */
    public synchronized void stop() {
        while (!started.isEmpty()) {
            Declarations plugin = started.remove(started.size() - 1);
            for (int i = plugin.stopTasks.size() - 1; i >= 0; i--) {
                try {
                    runHook(plugin, HandlerScope.Mode.BLOCKING, "onStop", plugin.stopTasks.get(i));
                } catch (Exception | LinkageError | AssertionError e) {
                    errors.ofEvent(plugin.name + ".onStop", e);
                }
            }
        }
    }

    /** Ends the connections to the file store. */
    public void closeFiles() {
        plugins.values().forEach(plugin -> Optional.ofNullable(plugin.files).ifPresent(GameFiles::close));
    }

    /** Deletes the results that this worker stored with its commits. The front must have read them all. */
    public void clearOutbox() {
        try {
            services.committer().clear();
        } catch (StoreException e) {
            // A later worker deletes them by their age.
        }
    }

    public HandlerRunner newRunner() {
        return new HandlerRunner(this, errors, services);
    }

    @Override
    public @Nullable ServedMethod route(int protocol, int method) {
        return methods.find(protocol, method);
    }

    /** The methods of all pools, in order of their ids. */
    public List<ServedMethod> routes() {
        return methods.routes();
    }

    /** The methods that a plugin has and the config does not permit. */
    public List<MethodSignature> turnedOff() {
        return methods.turnedOff;
    }

    /** The pushes that the plugins have declared, users' before stock ones. */
    public List<MethodSignature> pushes() {
        return plugins.values().stream()
                .sorted(Comparator.comparing(plugin -> plugin.stock))
                .flatMap(plugin -> plugin.pushes.stream())
                .toList();
    }

    public Optional<MethodSignature> push(int protocol, int method) {
        return pushes().stream()
                .filter(signature -> signature.key() == MethodSignature.key(protocol, method))
                .findFirst();
    }

    /** The encoding of a protocol's messages to and from one peer. */
    public Encoding encoding(int protocol, Endpoint endpoint, int minorVersion) {
        return services.encodings().of(protocol).pick(endpoint, minorVersion);
    }

    public List<Class<? extends Record>> dataTypes() {
        return services.encodings().dataTypes();
    }

    /** The context that a plugin of this name has. */
    public Context context(String plugin) {
        return new PluginContext(plugin, services);
    }

    /** What the front should send to this pool. */
    public Registration.Routes announcement() {
        var announced = new Registration.Routes(
                game, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (ServedMethod route : routes()) {
            if (inPool.test(route.plugin())) {
                announced.methods().add(route.announcement(!mayBlock(route), sharesGroup(route)));
            }
        }
        plugins.values().stream()
                .filter(plugin -> inPool.test(plugin.name))
                .forEach(plugin -> plugin.announce(announced));
        return announced;
    }

    /** Reads the metrics of the plugins that run here. A gauge that would wait for the front or the store throws. */
    public List<Metric> metrics() {
        List<Metric> metrics = new ArrayList<>(List.of(errors.metric()));
        HandlerScope scope = new HandlerScope(services.environment());
        scope.open(HandlerScope.Mode.NON_BLOCKING, 0, "A gauge");
        try {
            present().forEach(plugin -> plugin.metrics.collect(metrics));
        } finally {
            scope.close();
        }
        return metrics.stream().map(metric -> metric.in(game)).toList();
    }

    /** The services that the plugins cannot reach now. */
    public List<FrontStatus.Outage> outages() {
        return present()
                .flatMap(plugin -> plugin.dependencies.stream()
                        .flatMap(dependency -> dependency.outage().stream())
                        .map(reason -> new FrontStatus.Outage(game, plugin.name, reason)))
                .toList();
    }

    /** An HPP caller's account has to be looked up first, whatever the method. */
    @Override
    public boolean mayBlock(@Nullable ServedMethod route, CallEnvelope call) {
        return route != null && (mayBlock(route) || call.endpoint() == Endpoint.HPP);
    }

    @Override
    public void deliver(String plugin, Event event, Guard guard) throws Exception {
        startHooks.requireStarted(plugin);
        // After a reload, the front may still hold events for a plugin that has gone.
        Declarations declared = plugins.get(plugin);
        if (declared != null) {
            declared.run(() -> declared.deliver(event, guard));
        }
    }

    @Override
    public JsonNode command(Operation.Command command, Guard guard) throws Exception {
        startHooks.requireStarted(command.plugin());
        Declarations declared = plugins.get(command.plugin());
        if (declared == null) {
            throw Failure.runtime("The plugin " + command.plugin() + " does not run any more.");
        }
        return declared.runCommand(command, guard);
    }

    /** Lets each plugin of every pool take its part of an import. */
    public void runImporters(Import source) throws Exception {
        for (Declarations plugin : plugins.values()) {
            for (Listener<Import> importer : plugin.importers) {
                plugin.run(() -> importer.on(source));
            }
        }
    }

    /** Runs work like a handler that has a store and no front. */
    public void runOffline(String name, Task work) throws Exception {
        services.runDetached(HandlerScope.Mode.STARTING, name, work);
    }

    @Override
    public List<Interceptor> interceptors() {
        return interceptors;
    }

    /** SQLite has one writer, so nothing would be gained there. The start guard is no plugin's interceptor. */
    @Override
    public boolean sharesGroup(ServedMethod route) {
        return route.isPartitioned()
                && services.environment().store().dialect() == SqlDialect.POSTGRESQL
                && interceptors.stream().allMatch(interceptor -> interceptor.equals(startGuard));
    }

    /** In a cluster, a serial group waits for its lock. */
    private boolean mayBlock(ServedMethod route) {
        return !route.nonBlocking() || !mayUseLaneThread || (clustered && route.serialGroup() != null);
    }

    private Stream<Declarations> present() {
        return plugins.values().stream().filter(plugin -> inPool.test(plugin.name) || plugin.reachesAllPools());
    }

    private void setUp(Plugin plugin, boolean hasStockName) {
        String name = String.valueOf(plugin.name());
        if (!name.matches(PLUGIN_NAME)) {
            throw Failure.usage(
                    plugin.getClass().getName() + " calls itself \"" + name + "\", but " + PLUGIN_NAME_RULE + ".");
        }
        Declarations declarations = new Declarations(name, plugin);
        if (hasStockName) {
            services.environment().store().allowSecondHistory(name);
        }
        if (plugins.put(name, declarations) != null) {
            throw Failure.usage("Two plugins are named " + name + ".");
        }
        runForStartUp(declarations, "cannot be set up", () -> PluginSetup.run(plugin, declarations, services));
    }

    private void runHook(Declarations plugin, HandlerScope.Mode mode, String hook, Task task) throws Exception {
        services.runDetached(mode, plugin.name + "." + hook, () -> plugin.run(task));
    }

    /** Turns what a plugin throws at start-up into one sentence. */
    private static void runForStartUp(Declarations plugin, String what, Task task) {
        String lead = "The plugin " + plugin.name + " " + what;
        try {
            task.run();
        } catch (Failure e) {
            throw e;
        } catch (SetupException e) {
            throw Failure.usage(lead, Failure.usage(String.valueOf(e.getMessage())));
        } catch (Exception | LinkageError | AssertionError e) {
            Throwable cause = e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e;
            throw Failure.usage(lead + placeIn(plugin, cause), cause);
        }
    }

    /** The line of the plugin's own code that an exception came through, since operators see no stack trace. */
    private static String placeIn(Declarations plugin, Throwable thrown) {
        String loader = plugin.loader.getName();
        return Stream.of(thrown.getStackTrace())
                .filter(frame -> loader != null && loader.equals(frame.getClassLoaderName()))
                .findFirst()
                .map(frame -> " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")")
                .orElse("");
    }
}
