package org.nexq.internal.front;

import java.io.IOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.front.admin.AdminServer;
import org.nexq.internal.front.cluster.ConnectionIds;
import org.nexq.internal.front.cluster.NatsNode;
import org.nexq.internal.front.cluster.Revocations;
import org.nexq.internal.front.control.AccessControl;
import org.nexq.internal.front.control.ControlHandler;
import org.nexq.internal.front.control.ControlSockets;
import org.nexq.internal.front.control.HistoryWriter;
import org.nexq.internal.front.control.HostedGame;
import org.nexq.internal.front.control.LobbyListing;
import org.nexq.internal.front.control.Operations;
import org.nexq.internal.front.control.OperatorCommands;
import org.nexq.internal.front.control.RecentEvents;
import org.nexq.internal.front.control.WorkerConnections;
import org.nexq.internal.front.transport.ClientTable;
import org.nexq.internal.front.transport.FailureRecorder;
import org.nexq.internal.front.transport.RequestReader;
import org.nexq.internal.front.transport.TurnPacer;
import org.nexq.internal.front.transport.net.FailureSample;
import org.nexq.internal.front.transport.net.LegacyTls;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.lane.UnrunCallLog;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.Router;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SingleNode;
import org.nexq.internal.status.FrontStatus;

/** Builds the front's parts, and runs them on one thread. */
public final class Front {
    private final Config config;
    private final StateDirectory state;
    private final byte[] secret;
    private final LoopExecutor loop = new LoopExecutor();
    private final TurnPacer pacer = new TurnPacer();
    private final RecentEvents recent = new RecentEvents();
    private final WorkerConnections workers = new WorkerConnections();
    private final List<HostedGame> games = new ArrayList<>();
    private final HistoryWriter history;
    private final AccessControl access;
    private final Router router;
    private final Network network;
    private final BooleanSupplier ready;
    private final FrontParts parts;
    private final ClusterEvents clusterEvents;
    private final OperatorCommands commands;
    private final FrontReplacement replacement;
    private final Resources resources;
    private volatile boolean stopRequested;

    private Front(Config config, StateDirectory state, Resources resources) throws IOException {
        this.config = config;
        this.resources = resources;
        this.state = state;
        secret = state.serverSecret(
                config.cluster() == null ? null : config.cluster().secretFile());

        LaneStore lanes = resources.addTransferable(LaneStore.open(state.lanes(), config.queue(), loop::wakeUp));
        NatsNode node = config.cluster() == null
                ? null
                : resources.addTransferable(NatsNode.connect(config, state, secret, loop));
        ClusterViews clusters = node == null ? singleNode(state) : node::add;
        JobFile jobs = resources.addTransferable(new JobFile(state.root().resolve("jobs"), Clock.systemUTC()));
        history = new HistoryWriter(config.history(), new SecureRandom(), System.nanoTime());
        access = new AccessControl(history, node != null, System.nanoTime());
        List<GameRouter.Dependencies> dependencies = new ArrayList<>();
        List<ClientTable> tables = new ArrayList<>();
        for (GameConfig game : config.hosted()) {
            SessionDirectory directory = new SessionDirectory();
            Revocations revocations = new Revocations(InstantSource.system(), System::nanoTime);
            Cluster cluster = clusters.of(game, directory, revocations);
            ClientTable clients = new ClientTable(game.game(), revocations, cluster);
            tables.add(clients);
            dependencies.add(new GameRouter.Dependencies(
                    directory, clients, cluster, jobs.of(game.name()), history.of(game), access.of(game)));
        }
        router = new Router(
                config,
                new Router.Dependencies(
                        dependencies,
                        lanes::diskFull,
                        LongUnaryOperator.identity(),
                        this::noteError,
                        new SecureRandom(),
                        Runtime.getRuntime().availableProcessors()),
                System.nanoTime());
        ready = router.workers()::ready;

        UnrunCallLog unrun = resources.add(new UnrunCallLog(state.lanes()));
        network = resources.addTransferable(new Network(config));
        for (GameConfig game : config.hosted()) {
            GameRouter routed = router.games().get(games.size());
            Cluster cluster = dependencies.get(games.size()).cluster();
            ClientTable clients = tables.get(games.size());
            FailureSample failures = new FailureSample(game.name());
            RequestReader requests = new RequestReader(
                    game,
                    config.limits(),
                    clients,
                    routed,
                    cluster,
                    new FailureRecorder(game, failures, unrun, node != null),
                    pacer);
            games.add(new HostedGame(
                    game, routed, cluster, clients, requests, network.add(game, secret, requests, failures)));
        }
        resources.addTransferable(workers);
        loop.attach(network.eventLoop());
        var operations = new Operations(games, history, access);
        commands = new OperatorCommands(router, games, lanes, workers, recent, operations, System.nanoTime());
        var control = resources.addTransferable(new ControlSockets(network, this::newControlHandler));
        parts = new FrontParts(
                config, state, loop, resources, games, router, network, lanes, workers, control, history, access,
                recent, jobs, node);
        clusterEvents = new ClusterEvents(parts);
        replacement = new FrontReplacement(parts, clusterEvents, this::turn, () -> stopRequested);
        Logging.onError(text -> loop.execute(() -> noteError(text)));
    }

    /**
     * Binds every listener, on the thread that will {@link #run}, or throws a {@link Failure} and leaves nothing open.
     */
    public static Front open(Config config, StateDirectory state) {
        return open(config, state, true, front -> {
            NatsNode node = front.parts.node();
            if (node != null) {
                node.join();
                node.keepLease();
            }
            front.bind();
            front.clusterEvents.handleAll();
            front.parts.control().listen(state.frontSocket());
            if (node != null) {
                node.listen();
            }
            front.parts.lanes().retainLeftovers();
            front.network.start();
        });
    }

    /**
     * As {@link #open}, for a front that is to replace the serving one. It binds only its own socket, for its
     * generation's workers.
     */
    public static Front openOnStandby(Config config, StateDirectory state, int generation) {
        return open(config, state, false, front -> {
            WarmUp.run(config);
            front.parts.control().listen(state.standbySocket(generation));
        });
    }

    private interface Opening {
        void finish(Front front) throws IOException;
    }

    private static Front open(Config config, StateDirectory state, boolean locks, Opening opening) {
        if (config.hosted().stream().anyMatch(game -> game.listen().legacyTls())) {
            LegacyTls.allow();
        }
        Resources resources = new Resources();
        try {
            if (locks) {
                resources.addLock(state.lock("front"));
            }
            Front front = new Front(config, state, resources);
            opening.finish(front);
            return front;
        } catch (IOException e) {
            resources.closeAll();
            throw Failure.runtime("Cannot use the state directory " + state, e);
        } catch (RuntimeException e) {
            resources.closeAll();
            throw e;
        }
    }

    /**
     * Serves only its own workers until the supervisor says to take over, and then replaces the serving front. Returns
     * false, with everything closed, if it is stopped first.
     *
     * @throws Failure if the other front goes on serving. The process must then exit.
     */
    public boolean takeOver(int generation) {
        return replacement.takeOver(generation, this::bind);
    }

    /** Serves until {@link #stop}, stops cleanly, and closes everything. */
    public void run() {
        run(() -> {});
    }

    /**
     * As {@link #run()}, unless another front takes over first. Then it runs the action, and returns once its file
     * transfers have ended. The process must then exit.
     */
    public void run(Runnable onHandedOver) {
        try {
            while (clusterEvents.expulsion() == null && (!stopRequested || replacement.isHandingOver())) {
                turn(replacement.nextDeadlineNs());
                if (replacement.advanceHandover()) {
                    replacement.leave(onHandedOver);
                    return;
                }
            }
            Shutdown shutdown = new Shutdown(config, router, games, history, network, System.nanoTime());
            while (!shutdown.advance(System.nanoTime())) {
                turn(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(5));
            }
        } finally {
            resources.closeAll();
        }
        Failure expulsion = clusterEvents.expulsion();
        if (expulsion != null) {
            throw expulsion;
        }
    }

    /** Asks {@link #run} to end, from any thread. */
    public void stop() {
        stopRequested = true;
        loop.wakeUp();
    }

    /**
     * Waits for something to happen, then takes in all that has come and sends all that is ready. Under load a turn
     * carries many calls, which share its wake-ups and system calls.
     */
    private void turn(long latestNs) {
        if (pacer.isPacing()) {
            LockSupport.parkNanos(pacer.pauseNs(System.nanoTime()));
            network.poll(0);
        } else {
            awaitWork(latestNs);
        }
        long nowNs = System.nanoTime();
        pacer.onTurn(nowNs);

        workers.awake();
        clusterEvents.handleAll();
        access.turn(games, nowNs);
        history.turn(games.get(0).router().calls(), nowNs);
        router.turn(nowNs);
        workers.flush(nowNs);
        for (int i = 0; i < games.size(); i++) {
            games.get(i).cluster().finishTurn(ready, nowNs);
        }
        network.finishTurn(nowNs);
    }

    private void awaitWork(long latestNs) {
        long deadlineNs = Math.min(Math.min(latestNs, network.nextDeadlineNs()), router.nextDeadlineNs());
        deadlineNs = Math.min(deadlineNs, Math.min(history.nextDeadlineNs(), access.nextDeadlineNs()));
        for (int i = 0; i < games.size(); i++) {
            deadlineNs = Math.min(deadlineNs, games.get(i).cluster().nextDeadlineNs());
        }
        long waitNs = deadlineNs - System.nanoTime();
        network.poll(waitNs > 0 && router.isSettled() && workers.trySleep() ? waitNs : 0);
    }

    private void bind() {
        for (HostedGame game : games) {
            Logging.about(game.config(), () -> {
                game.listeners().bind(state, secret, game.requests()::onHpp);
                return game;
            });
        }
        var lobbies = new LobbyListing(games);
        resources.add(AdminServer.open(
                config,
                network.listening(),
                () -> CompletableFuture.supplyAsync(() -> commands.status(true), loop),
                () -> CompletableFuture.supplyAsync(lobbies::current, loop).thenCompose(Function.identity())));
    }

    private ControlHandler newControlHandler() {
        return new ControlHandler(commands, router.workers(), workers, parts.lanes(), state.root(), replacement);
    }

    private void noteError(String text) {
        recent.add(FrontStatus.Note.Topic.ERROR, text);
    }

    /** Gives each game its view of the cluster. */
    private interface ClusterViews {
        Cluster of(GameConfig game, SessionDirectory directory, Revocations revocations);
    }

    private static ClusterViews singleNode(StateDirectory state) {
        ConnectionIds ids = new ConnectionIds(state.root().resolve("connection-ids"), Instant.now());
        return (game, directory, revocations) -> new SingleNode(
                ids::next, QueryAnswer.Address.forOwnLogins(game.listen(), game.game()), List.of(ids.earlierRuns()));
    }
}
