package org.nexq.internal.worker;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.config.PythonConfig;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.RefusedException;
import org.nexq.internal.control.Registration;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneException;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import org.nexq.internal.python.ScriptImage;
import org.nexq.internal.status.Metric;
import org.nexq.internal.store.Owner;
import org.nexq.internal.store.Store;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A worker's life: it loads its plugins, waits for a front, joins its pool, serves, and leaves when the front says so.
 * It never ends the JVM and leaves nothing open, so another can follow it in the same one.
 */
public final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
    private static final Duration RETRY = Duration.ofMillis(25);
    private static final Duration QUIET_WAIT = Duration.ofSeconds(5);
    /** How long stop hooks may take when the front has gone, and so cannot kill a worker that is slow to exit. */
    private static final Duration STOP_HOOK_TIME = Duration.ofSeconds(2);

    /**
     * Which worker this is, and where its generation's files are.
     *
     * @param generation 0 beside a front that has no supervisor
     * @param standby whether it waits for its generation to be promoted
     * @param accountsDir the snapshot's accounts, or null where the plugins are only inspected
     * @param scripts gives the image of each entry of {@code python}
     */
    public record Options(
            String pool,
            int generation,
            boolean standby,
            Path stockDir,
            Function<GameConfig, Path> pluginDir,
            @Nullable Path accountsDir,
            BiFunction<String, PythonConfig, ScriptImage> scripts) {
        /** For the files where the config names them, with no snapshot. */
        public static Options inPlace(Path stockDir) {
            return new Options(
                    PoolConfig.DEFAULT,
                    0,
                    false,
                    stockDir,
                    GameConfig::pluginDir,
                    null,
                    (name, script) -> ScriptImage.take(name, script, scriptLauncher(stockDir)));
        }

        /** The Python program that runs users' scripts. */
        static Path scriptLauncher(Path stockDir) {
            return stockDir.resolveSibling("lib/python/launch.py");
        }
    }

    /**
     * What {@link #check} has found.
     *
     * @param store a sentence about the store, or null if no plugin has migrations
     */
    public record Checked(
            GameConfig game, List<String> plugins, @Nullable String store) {}

    private final Config config;
    private final StateDirectory directory;
    private final Options options;
    private final LoadedPlugins plugins;
    private final List<WorkerStartup> startups;
    private final boolean exclusive;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private volatile @Nullable Doorbell doorbell;
    private volatile List<Metric> lastMetrics = List.of();
    private volatile boolean stopHooksDone;
    private boolean leftCleanly;
    private ToWorker.@Nullable Exit exit;

    private Worker(Config config, StateDirectory directory, Options options, LoadedPlugins plugins, boolean exclusive) {
        this.config = config;
        this.directory = directory;
        this.options = options;
        this.plugins = plugins;
        this.exclusive = exclusive;
        startups = plugins.games().stream()
                .map(game -> new WorkerStartup(game, this::reportOutages))
                .toList();
    }

    /**
     * Does all that needs no front: loads the plugins, migrates, and runs the start hooks. What needs a store that is
     * unavailable is done later. {@link #run} must follow.
     *
     * @throws Failure with the reason why this worker cannot boot
     */
    public static Worker open(Config config, StateDirectory directory, Options options) {
        PoolConfig pool = config.pools().get(options.pool());
        if (pool == null) {
            throw Failure.usage("There is no pool " + options.pool() + "; the config has "
                    + String.join(", ", config.pools().keySet()) + ".");
        }
        long openedNs = System.nanoTime();
        directory.subdirectory("store");
        Threads.startDaemon("lane-preload", Lane::preload);
        Worker worker = new Worker(
                config,
                directory,
                options,
                LoadedPlugins.load(config, options, directory, game -> config.runsIn(game.name(), options.pool())),
                pool.exclusive());
        try {
            ClusterConfig cluster = config.cluster();
            Owner owner = cluster == null ? Owner.server(directory.root()) : Owner.cluster(cluster.node());
            worker.plugins.store().watch(owner, worker::reportOutages);
            worker.plugins.onOutageChange(worker::reportOutages);
            worker.startups.forEach(startup -> startup.migrate(options.standby()));
            if (!worker.exclusive) {
                worker.startups.forEach(startup -> startup.startPlugins(options.standby()));
            }
            return worker;
        } catch (Failure e) {
            Failure failure = WorkerStartup.withMigrationsSince(worker.startups, openedNs, e);
            worker.release();
            throw failure;
        } catch (RuntimeException e) {
            worker.release();
            throw e;
        }
    }

    /**
     * Checks the plugins of all pools, and their migrations against the store's history, without
     * serving. A store that is down is no fault of theirs.
     *
     * @throws Failure with the first fault
     */
    public static List<Checked> check(Config config, StateDirectory directory, Options options) {
        try (LoadedPlugins plugins = LoadedPlugins.load(config, options, directory, game -> true)) {
            return plugins.games().stream()
                    .map(game -> Logging.about(game.config(), () -> {
                        Map<String, List<Migration>> migrations = game.host().migrations();
                        return new Checked(
                                game.config(),
                                game.pluginNames(),
                                migrations.isEmpty() ? null : compare(migrations, game.store()));
                    }))
                    .toList();
        }
    }

    private static String compare(Map<String, List<Migration>> migrations, Store store) {
        try {
            List<String> pending = store.pendingMigrations(migrations);
            return pending.isEmpty()
                    ? "The store has every migration."
                    : "The next start or reload will run " + String.join(", ", pending) + ".";
        } catch (StoreException e) {
            if (e.isUnavailable()) {
                return "The migrations were not compared with the store's history. " + e.getMessage();
            }
            throw new Failure(Failure.RUNTIME, String.valueOf(e.getMessage()), e);
        }
    }

    /**
     * Serves on this thread, which must never be interrupted, until the worker has left its pool.
     *
     * @throws Failure if it did not leave cleanly: the front refused it or went away, or a handler would not end
     */
    public void run() {
        try (ControlClient front = awaitFront()) {
            if (front != null) {
                join(front);
            }
        } catch (RefusedException e) {
            throw Failure.usage("The front refused this worker", e);
        } catch (IOException e) {
            throw Failure.runtime("The front has gone", e);
        } catch (LaneException e) {
            throw Failure.runtime("The lane to the front is damaged", e);
        } finally {
            release();
        }
    }

    /** Shows this process's errors on the front's dashboard. For a worker that has a process to itself. */
    public void reportErrors() {
        Logging.onError(text -> plugins.front().offer(new ToFront.LoggedError(text)));
    }

    /** Asks the worker to finish its calls and leave. Any thread may call it, at any time; it does not wait. */
    public void stop() {
        stopping.countDown();
        wakeLane();
    }

    /** Returns null if the worker is stopped first. */
    private @Nullable ControlClient awaitFront() {
        long quietTries = QUIET_WAIT.dividedBy(RETRY);
        try {
            for (long tries = 0; !stopping.await(tries == 0 ? 0 : RETRY.toMillis(), TimeUnit.MILLISECONDS); tries++) {
                try {
                    return connect();
                } catch (IOException e) {
                    if (tries == quietTries) {
                        LOG.info("Waiting for a front in {} ({})", directory, e.getMessage());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return null;
    }

    /** A generation that comes with a front of its own registers there, until that front serves. */
    private ControlClient connect() throws IOException {
        try {
            return ControlClient.connect(directory.standbySocket(options.generation()));
        } catch (IOException noStandby) {
            return ControlClient.connect(directory.frontSocket());
        }
    }

    private void join(ControlClient front) throws IOException {
        ProcessHandle self = ProcessHandle.current();
        Registration registration = new Registration(
                EnvelopeKind.FORMAT_VERSION,
                self.pid(),
                Registration.startOf(self),
                options.pool(),
                options.generation(),
                options.standby(),
                config.workers().threads(),
                announcements());
        Duration timeout = config.workers().startTimeout();
        Registration.Accepted accepted =
                front.ask(new ControlRequest.Register(registration), Registration.Accepted.class, timeout);
        try (Lane lane = Lane.attach(directory.root().resolve(accepted.laneDirectory()), this::wakeLane)) {
            front.ask(new ControlRequest.Attach(), Boolean.class, timeout);
            try (Doorbell bell = new Doorbell(front.detach());
                    LaneLoop loop = new LaneLoop(lane, bell, plugins, registration, this::handle)) {
                doorbell = bell;
                serve(loop);
            }
        }
    }

    private void serve(LaneLoop loop) throws IOException {
        loop.serveUntil(() -> exit != null || stopping.getCount() == 0);
        if (exit == null) {
            plugins.front().sendNow(new ToFront.Leaving());
            loop.serveUntil(() -> exit != null);
        }
        boolean hung = exit != null && exit.hung();
        if (hung) {
            LOG.error("A handler has outlived its deadline and will not end", Logging.block(JvmStats.busyHandlers()));
        }
        startups.forEach(WorkerStartup::close);
        // The hooks may ask the front, so this thread goes on serving them.
        Threads.startDaemon("stop-hooks", () -> {
            try {
                forEachHost(PluginHost::stop);
            } finally {
                stopHooksDone = true;
                wakeLane();
            }
        });
        loop.serveUntil(() -> stopHooksDone);
        if (hung) {
            throw Failure.runtime("The worker is ending because a handler would not.");
        }
        leftCleanly = true;
    }

    /** Runs on the lane thread. */
    private void handle(ToWorker message) {
        if (message instanceof ToWorker.Activate && exclusive) {
            // Nothing more is read from the lane until the hooks have run, so no call comes before them.
            startups.forEach(startup -> startup.startPlugins(false));
            Thread.interrupted();
        } else if (message instanceof ToWorker.Report) {
            lastMetrics = plugins.games().stream()
                    .flatMap(game -> game.host().metrics().stream())
                    .toList();
            plugins.front().sendNow(stats());
        } else if (message instanceof ToWorker.SetLogLevel set) {
            Logging.setLevel(set.logger(), set.level());
        } else if (message instanceof ToWorker.Isolated cluster) {
            plugins.front().setIsolated(cluster.isolated());
        } else if (message instanceof ToWorker.Exit last) {
            exit = last;
        }
    }

    /** Tells the front of a change at once. It asks only every few seconds. */
    private void reportOutages() {
        plugins.front().offer(stats());
    }

    private ToFront.Stats stats() {
        return JvmStats.stats(
                lastMetrics,
                startups.stream()
                        .map(WorkerStartup::outage)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                plugins.games().stream()
                        .flatMap(game -> game.host().outages().stream())
                        .toList());
    }

    private List<Registration.Routes> announcements() {
        List<Registration.Routes> all = new ArrayList<>();
        for (GameConfig game : config.hosted()) {
            LoadedGame loaded = plugins.game(all.size());
            all.add(
                    loaded == null
                            ? Registration.Routes.none(game.name())
                            : loaded.host().announcement());
        }
        return all;
    }

    private void forEachHost(Consumer<PluginHost> action) {
        plugins.games().forEach(game -> action.accept(game.host()));
    }

    private void wakeLane() {
        Doorbell bell = doorbell;
        if (bell != null) {
            bell.wakeAlways();
        }
    }

    private void release() {
        startups.forEach(WorkerStartup::close);
        plugins.front().close();
        try (plugins) {
            Threads.startDaemon(
                            "stop-hooks", () -> forEachHost(leftCleanly ? PluginHost::clearOutbox : PluginHost::stop))
                    .join(STOP_HOOK_TIME.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
