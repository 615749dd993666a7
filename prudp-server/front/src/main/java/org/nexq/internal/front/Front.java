package org.nexq.internal.front;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.front.admin.AdminServer;
import org.nexq.internal.front.cluster.ConnectionIds;
import org.nexq.internal.front.cluster.NatsNode;
import org.nexq.internal.front.cluster.Revocations;
import org.nexq.internal.front.control.AccessControl;
import org.nexq.internal.front.control.ControlHandler;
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
import org.nexq.internal.front.transport.net.GameListeners;
import org.nexq.internal.front.transport.net.LegacyTls;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.lane.UnrunCallLog;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.Router;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.ClusterEvent;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SingleNode;
import org.nexq.internal.status.FrontStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The front: its parts, put together, and the one thread that runs them. */
public final class Front {
    private static final Logger LOG = LoggerFactory.getLogger(Front.class);
    private static final int MAX_REQUEST_BYTES = 4 << 20;

    private final Config config;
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

    /** What to close at the end, last opened first. */
    private final ArrayDeque<AutoCloseable> opened;

    private volatile boolean stopRequested;
    private @Nullable Failure expulsion;

    private Front(Config config, StateDirectory state, ArrayDeque<AutoCloseable> opened) throws IOException {
        this.config = config;
        this.opened = opened;
        keep(state.lock("front"));
        byte[] secret = state.serverSecret(
                config.cluster() == null ? null : config.cluster().secretFile());

        LaneStore lanes = keep(LaneStore.open(state.lanes(), config.queue(), loop::wakeUp));
        NatsNode node = config.cluster() == null ? null : keep(NatsNode.join(config, state, secret, loop));
        ClusterViews clusters = node == null ? singleNode(state) : node::add;
        JobFile jobs = keep(new JobFile(state.root().resolve("jobs"), Clock.systemUTC()));
        history = new HistoryWriter(config.history(), new SecureRandom(), System.nanoTime());
        access = new AccessControl(history, node != null, System.nanoTime());
        List<GameRouter.Dependencies> parts = new ArrayList<>();
        List<ClientTable> tables = new ArrayList<>();
        for (GameConfig game : config.hosted()) {
            SessionDirectory directory = new SessionDirectory();
            Revocations revocations = new Revocations(InstantSource.system(), System::nanoTime);
            Cluster cluster = clusters.of(game, directory, revocations);
            ClientTable clients = new ClientTable(game.game(), revocations, cluster);
            tables.add(clients);
            parts.add(new GameRouter.Dependencies(
                    directory, clients, cluster, jobs.of(game.name()), history.of(game), access.of(game)));
        }
        router = new Router(
                config,
                new Router.Dependencies(
                        parts,
                        lanes::diskFull,
                        LongUnaryOperator.identity(),
                        this::noteError,
                        new SecureRandom(),
                        Runtime.getRuntime().availableProcessors()),
                System.nanoTime());
        ready = router.workers()::ready;
        if (node != null) {
            node.start();
        }

        UnrunCallLog unrun = keep(new UnrunCallLog(state.lanes()));
        network = keep(new Network(config));
        for (GameConfig game : config.hosted()) {
            GameRouter own = router.games().get(games.size());
            Cluster cluster = parts.get(games.size()).cluster();
            ClientTable clients = tables.get(games.size());
            FailureSample failures = new FailureSample(game.name());
            RequestReader requests = new RequestReader(
                    game,
                    config.limits(),
                    clients,
                    own,
                    cluster,
                    new FailureRecorder(game, failures, unrun, node != null),
                    pacer);
            GameListeners listeners =
                    Logging.about(game, () -> network.listen(game, state, secret, requests, requests::onHpp, failures));
            games.add(new HostedGame(game, own, cluster, clients, requests, listeners));
        }
        games.forEach(this::handleClusterEvents);
        keep(workers);
        loop.attach(network.eventLoop());
        var operations = new Operations(games, history, access);
        var commands = new OperatorCommands(router, games, lanes, workers, recent, operations, System.nanoTime());
        var lobbies = new LobbyListing(games);
        keep(AdminServer.open(
                config,
                () -> CompletableFuture.supplyAsync(() -> commands.status(true), loop),
                () -> CompletableFuture.supplyAsync(lobbies::current, loop).thenCompose(Function.identity())));
        listen(state.frontSocket(), () -> new ControlHandler(commands, router.workers(), workers, lanes, state.root()));
        Logging.onError(text -> loop.execute(() -> noteError(text)));
    }

    /**
     * Binds every listener, on the thread that will {@link #run}, or throws a {@link Failure} and leaves nothing open.
     */
    public static Front open(Config config, StateDirectory state) {
        if (config.hosted().stream().anyMatch(game -> game.listen().legacyTls())) {
            LegacyTls.allow();
        }
        ArrayDeque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            return new Front(config, state, opened);
        } catch (IOException e) {
            closeAll(opened);
            throw Failure.runtime("Cannot use the state directory " + state, e);
        } catch (RuntimeException e) {
            closeAll(opened);
            throw e;
        }
    }

    /** Serves until {@link #stop}, stops cleanly, and closes everything. */
    public void run() {
        try {
            while (!stopRequested && expulsion == null) {
                turn(Long.MAX_VALUE);
            }
            Shutdown shutdown = new Shutdown(config, router, games, history, network, System.nanoTime());
            while (!shutdown.advance(System.nanoTime())) {
                turn(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(5));
            }
        } finally {
            closeAll(opened);
        }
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
        for (int i = 0; i < games.size(); i++) {
            handleClusterEvents(games.get(i));
        }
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

    private void handleClusterEvents(HostedGame game) {
        Cluster cluster = game.cluster();
        ClientTable clients = game.clients();
        for (ClusterEvent event = cluster.pollEvent(); event != null; event = cluster.pollEvent()) {
            if (event instanceof ClusterEvent.Apply apply) {
                game.router().apply(apply.effect());
            } else if (event instanceof ClusterEvent.Post post) {
                if (post.event() instanceof Event.Closed closed) {
                    history.of(game.config()).disconnected(closed.entry().peer().pid(), closed.reason());
                }
                game.router().calls().post(post.event(), null, null);
            } else if (event instanceof ClusterEvent.AccessChanged) {
                access.changed(() -> {});
            } else if (event instanceof ClusterEvent.Isolated change) {
                router.workers().setIsolated(change.isolated());
            } else if (event instanceof ClusterEvent.Revoked revoked) {
                clients.onRevoked(revoked, game.router().directory().all(revoked.pid()));
            } else if (event instanceof ClusterEvent.Replayed replayed) {
                clients.abort(replayed.connection(), CloseCause.REPLAYED);
            } else if (event instanceof ClusterEvent.LeaseLost lost) {
                lost.connections().forEach(connection -> clients.abort(connection, CloseCause.SHUTDOWN));
            } else if (event instanceof ClusterEvent.Note note) {
                String logger = Cluster.class.getName();
                (note.game().isEmpty()
                                ? LoggerFactory.getLogger(logger)
                                : game.config().logger(logger))
                        .info("{}", note.text());
                recent.add(
                        FrontStatus.Note.Topic.CLUSTER,
                        (note.game().isEmpty() ? "" : note.game() + ": ") + note.text());
            } else if (event instanceof ClusterEvent.Expelled expelled) {
                expulsion = expelled.reason();
            }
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

    private void listen(Path socket, Supplier<ControlHandler> handlers) throws IOException {
        Files.deleteIfExists(socket);
        ChannelFuture bound = new ServerBootstrap()
                .group(network.eventLoop())
                .channelFactory(network.domainServerFactory())
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new LineBasedFrameDecoder(MAX_REQUEST_BYTES), handlers.get());
                    }
                })
                .bind(network.domainAddress(socket));
        while (!bound.isDone()) {
            network.poll(0);
        }
        if (!bound.isSuccess()) {
            throw Failure.runtime("Cannot listen on " + socket, bound.cause());
        }
        opened.push(() -> {
            bound.channel().close();
            Files.deleteIfExists(socket);
        });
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
