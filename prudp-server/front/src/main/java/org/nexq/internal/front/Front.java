package org.nexq.internal.front;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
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
import org.nexq.internal.front.transport.net.HandoverSocket;
import org.nexq.internal.front.transport.net.LegacyTls;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.lane.UnrunCallLog;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.Router;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SingleNode;
import org.nexq.internal.status.FrontStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The front: its parts, put together, and the one thread that runs them. */
public final class Front {
    private static final Logger LOG = LoggerFactory.getLogger(Front.class);
    private static final long HANDOVER_TURN_NS = TimeUnit.MILLISECONDS.toNanos(2);
    private static final long TRANSFER_POLL_NS = TimeUnit.MILLISECONDS.toNanos(100);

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

    /** What to close at the end, last opened first. */
    private final ArrayDeque<AutoCloseable> opened;

    private volatile boolean stopRequested;
    private ControlRequest.@Nullable TakeOver takeOver;
    private @Nullable Handover handover;

    /** What a front that has handed over still closes. */
    private final ArrayDeque<AutoCloseable> own = new ArrayDeque<>();

    private Front(Config config, StateDirectory state, ArrayDeque<AutoCloseable> opened) throws IOException {
        this.config = config;
        this.opened = opened;
        this.state = state;
        secret = state.serverSecret(
                config.cluster() == null ? null : config.cluster().secretFile());

        LaneStore lanes = keep(LaneStore.open(state.lanes(), config.queue(), loop::wakeUp));
        NatsNode node = config.cluster() == null ? null : keep(NatsNode.connect(config, state, secret, loop));
        ClusterViews clusters = node == null ? singleNode(state) : node::add;
        JobFile jobs = keep(new JobFile(state.root().resolve("jobs"), Clock.systemUTC()));
        history = new HistoryWriter(config.history(), new SecureRandom(), System.nanoTime());
        access = new AccessControl(history, node != null, System.nanoTime());
        List<GameRouter.Dependencies> outside = new ArrayList<>();
        List<ClientTable> tables = new ArrayList<>();
        for (GameConfig game : config.hosted()) {
            SessionDirectory directory = new SessionDirectory();
            Revocations revocations = new Revocations(InstantSource.system(), System::nanoTime);
            Cluster cluster = clusters.of(game, directory, revocations);
            ClientTable clients = new ClientTable(game.game(), revocations, cluster);
            tables.add(clients);
            outside.add(new GameRouter.Dependencies(
                    directory, clients, cluster, jobs.of(game.name()), history.of(game), access.of(game)));
        }
        router = new Router(
                config,
                new Router.Dependencies(
                        outside,
                        lanes::diskFull,
                        LongUnaryOperator.identity(),
                        this::noteError,
                        new SecureRandom(),
                        Runtime.getRuntime().availableProcessors()),
                System.nanoTime());
        ready = router.workers()::ready;

        UnrunCallLog unrun = keepOwn(new UnrunCallLog(state.lanes()));
        network = keep(new Network(config));
        for (GameConfig game : config.hosted()) {
            GameRouter routed = router.games().get(games.size());
            Cluster cluster = outside.get(games.size()).cluster();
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
        keep(workers);
        loop.attach(network.eventLoop());
        var operations = new Operations(games, history, access);
        commands = new OperatorCommands(router, games, lanes, workers, recent, operations, System.nanoTime());
        var control = keep(new ControlSockets(
                network,
                () -> new ControlHandler(
                        commands, router.workers(), workers, lanes, state.root(), this::serveReplacement)));
        parts = new FrontParts(
                config, games, router, network, lanes, workers, control, history, access, recent, jobs, node);
        clusterEvents = new ClusterEvents(parts);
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

    /** As {@link #open}, for a front that is to replace the serving one. It binds only its own socket, for its generation's workers. */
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
        ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            RoleLock lock = locks ? state.lock("front") : null;
            if (lock != null) {
                opened.push(lock);
            }
            Front front = new Front(config, state, opened);
            if (lock != null) {
                front.own.push(lock);
            }
            opening.finish(front);
            return front;
        } catch (IOException e) {
            closeAll(opened);
            throw Failure.runtime("Cannot use the state directory " + state, e);
        } catch (RuntimeException e) {
            closeAll(opened);
            throw e;
        }
    }

    /**
     * Keeps its workers company until the supervisor says to take over, and does so. Returns false, with everything closed, if it is stopped first.
     *
     * @throws Failure if the other front goes on serving. The process must then exit.
     */
    public boolean takeOver(int generation) {
        while (takeOver == null) {
            if (stopRequested) {
                closeAll(opened);
                return false;
            }
            network.poll(workers.trySleep() ? Router.INSPECTION_NS : 0);
            workers.awake();
            router.turn(System.nanoTime());
            workers.flush(System.nanoTime());
        }
        Takeover takeover = new Takeover(parts, state);
        takeover.run(takeOver.dropped(), this::bind);
        network.start();
        clusterEvents.handleAll();
        router.workers().promote(generation, takeOver.keptPools(), System.nanoTime());
        router.resume(System.nanoTime());
        turn(System.nanoTime());
        takeover.report();
        if (parts.node() != null) {
            parts.node().keepLease();
        }
        parts.lanes().retainLeftovers();
        Threads.startDaemon("front-lock", () -> {
            RoleLock lock = state.awaitLock("front");
            loop.execute(() -> {
                own.push(lock);
                opened.addLast(lock);
            });
        });
        return true;
    }

    /** Serves until {@link #stop}, stops cleanly, and closes everything. */
    public void run() {
        run(() -> {});
    }

    /**
     * As {@link #run()}, unless another front takes over first. Then it runs the action, and returns once its file transfers have ended.
     * The process must then exit.
     */
    public void run(Runnable onHandedOver) {
        try {
            while (clusterEvents.expulsion() == null && (!stopRequested || handover != null)) {
                turn(handover == null ? Long.MAX_VALUE : System.nanoTime() + HANDOVER_TURN_NS);
                Handover.Outcome outcome =
                        handover == null ? Handover.Outcome.WAITING : handover.advance(System.nanoTime());
                if (outcome == Handover.Outcome.DONE) {
                    opened.clear();
                    onHandedOver.run();
                    leave();
                    return;
                } else if (outcome == Handover.Outcome.FAILED) {
                    handover = null;
                }
            }
            Shutdown shutdown = new Shutdown(config, router, games, history, network, System.nanoTime());
            while (!shutdown.advance(System.nanoTime())) {
                turn(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(5));
            }
        } finally {
            closeAll(opened);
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
        keepOwn(AdminServer.open(
                config,
                network.listening(),
                () -> CompletableFuture.supplyAsync(() -> commands.status(true), loop),
                () -> CompletableFuture.supplyAsync(lobbies::current, loop).thenCompose(Function.identity())));
    }

    private boolean serveReplacement(ControlRequest request, Channel socket) {
        if (request instanceof ControlRequest.HandoverVersion) {
            socket.writeAndFlush(Unpooled.wrappedBuffer(ControlProtocol.ok(parts.handoverVersion())));
        } else if (request instanceof ControlRequest.TakeOver order) {
            takeOver = order;
            socket.writeAndFlush(Unpooled.wrappedBuffer(ControlProtocol.ok(true)));
        } else if (!(request instanceof ControlRequest.PassListeners || request instanceof ControlRequest.HandOver)) {
            return false;
        } else if (stopRequested || handover != null) {
            socket.close();
        } else if (request instanceof ControlRequest.HandOver order) {
            handover = new Handover(parts, order, socket, this::settle, System.nanoTime());
        } else {
            try {
                network.listening().pass(HandoverSocket.of(socket));
            } catch (UncheckedIOException newFrontHasGone) {
                socket.close();
            }
        }
        return true;
    }

    private void settle() {
        CompletableFuture<Void> reached = CompletableFuture.runAsync(() -> {}, loop);
        do {
            turn(System.nanoTime());
        } while (!reached.isDone());
        // The end of a turn may have closed connections.
        clusterEvents.handleAll();
        router.turn(System.nanoTime());
        workers.flush(System.nanoTime());
    }

    /** Lets go of all that the new front serves, and closes no lane. */
    private void leave() {
        parts.control().abandon();
        network.abandon();
        closeAll(own);
        if (parts.node() != null) {
            parts.node().abandon();
        }
        while (network.hasTransfers() && !stopRequested) {
            LockSupport.parkNanos(TRANSFER_POLL_NS);
        }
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

    private <T extends AutoCloseable> T keep(T part) {
        opened.push(part);
        return part;
    }

    private <T extends AutoCloseable> T keepOwn(T part) {
        own.push(part);
        return keep(part);
    }

    private static void closeAll(ArrayDeque<AutoCloseable> opened) {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                LOG.warn("A part of the front did not close cleanly.", e);
            }
        }
    }
}
