package org.nexq.internal.front.cluster;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.CloseReason;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.process.Failure;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.ClusterEvent;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.NodeState;

/** One game's view of a cluster. Everything here runs on the front's loop. */
final class NatsCluster implements Cluster {
    private static final long TICK_NS = TimeUnit.MILLISECONDS.toNanos(250);

    private final NatsNode node;
    private final String game;
    private final QueryAnswer.Address ownAddress;
    private final QueryAnswer.Address secureServer;
    private final SessionDirectory directory;
    private final Revocations revocations;
    private final Queue<ClusterEvent> events = new ArrayDeque<>();
    private final NatsBus.Sender bus;

    /** What concerns the whole node is reported by one game, so that operators hear of it once. */
    private final boolean reportsForNode;

    private RemoteNodes others;
    private boolean ready;
    private boolean draining;
    private boolean isolated;
    private int referred;
    private long sinceMs = System.currentTimeMillis();
    private long tickedNs;

    NatsCluster(
            NatsNode node,
            GameConfig config,
            boolean reportsForNode,
            SessionDirectory directory,
            Revocations revocations) {
        this.node = node;
        this.reportsForNode = reportsForNode;
        this.directory = directory;
        this.revocations = revocations;
        game = config.name();
        ownAddress = QueryAnswer.Address.forOwnLogins(config.listen(), config.game());
        secureServer = QueryAnswer.Address.forOtherNodes(config.listen(), config.game());
        bus = node.bus.senderFor(game);
        others = new RemoteNodes(node.run, game, bus, directory, revocations, events);
        tickedNs = System.nanoTime() - TICK_NS;
    }

    @Override
    public long nextConnectionId() {
        return node.nextConnectionId();
    }

    @Override
    public @Nullable ClusterEvent pollEvent() {
        return events.poll();
    }

    @Override
    public boolean isSingleNode() {
        return false;
    }

    @Override
    public boolean hasSeen(long ticketUse) {
        return others.hasSeen(ticketUse);
    }

    @Override
    public boolean hasLease() {
        return !node.lapsed;
    }

    @Override
    public void publish(SessionState session) {
        if (session.admitted() && Runs.owning(session.id()) == node.run) {
            if (session.ended()) {
                others.sendToAll(new Notice.Gone(session.id()));
            } else {
                others.announce(session);
            }
        }
    }

    @Override
    public void publishRevocation(long pid, Instant upTo, boolean disconnects) {
        others.sendToAll(new Notice.Revoked(pid, upTo, disconnects));
    }

    @Override
    public void publishAccessChange() {
        others.sendToAll(new Notice.AccessChanged());
    }

    @Override
    public void sendToOwner(SessionState session, Effect effect) {
        others.sendToOwner(session.id(), new Notice.Apply(effect));
    }

    @Override
    public void sendToAll(Effect effect) {
        others.sendToAll(new Notice.Apply(effect));
    }

    @Override
    public boolean isIsolated() {
        return isolated;
    }

    /**
     * The ready node with the fewest players, of those that have an address; this one on a tie, and when there is no
     * other.
     */
    @Override
    public QueryAnswer.Address secureServer() {
        long nowNs = System.nanoTime();
        RemoteNode best = null;
        long least = state() == NodeState.READY ? (long) directory.localOnline() + referred : Long.MAX_VALUE;
        for (RemoteNode other : others.all()) {
            long load = (long) other.hello.online() + other.referred;
            if (!isolated
                    && other.state(nowNs) == NodeState.READY
                    && other.secureServer().isAbsolute()
                    && load < least) {
                best = other;
                least = load;
            }
        }
        if (best == null) {
            referred++;
            return ownAddress;
        }
        best.referred++;
        return best.secureServer();
    }

    @Override
    public void setDraining(boolean outOfRotation) {
        draining = outOfRotation;
        bus.sendToAll(hello());
    }

    @Override
    public boolean isDraining() {
        return draining;
    }

    @Override
    public List<FrontStatus.Node> nodes(long nowNs) {
        return Stream.concat(
                        Stream.of(describe(hello(), state())),
                        others.all().stream().map(other -> describe(other.hello, other.state(nowNs))))
                .sorted(Comparator.comparing(FrontStatus.Node::name))
                .toList();
    }

    @Override
    public void report(List<Metric> metrics) {
        long backlog = others.all().stream()
                .mapToLong(other -> other.out.backlogBytes())
                .sum();
        metrics.add(Metric.gauge("nexq_cluster_connected", "1 while this node reaches NATS.", isolated ? 0 : 1));
        metrics.add(
                Metric.gauge("nexq_cluster_backlog_bytes", "Bytes that other nodes have yet to acknowledge.", backlog));
    }

    @Override
    public long nextDeadlineNs() {
        return events.isEmpty() ? tickedNs + TICK_NS : tickedNs;
    }

    @Override
    public void finishTurn(BooleanSupplier hasWorkers, long nowNs) {
        if (nowNs - tickedNs >= TICK_NS) {
            ready = hasWorkers.getAsBoolean();
            tickedNs = nowNs;
            referred = 0;
            if (isolated == node.bus.connected()) {
                isolated = !isolated;
                events.add(new ClusterEvent.Isolated(isolated));
                note(
                        isolated
                                ? "NATS is out of reach; calls that need other nodes fail until it is back."
                                : "NATS is back.");
            }
            bus.sendToAll(hello());
            others.tick(nowNs);
        }
        others.flush(nowNs);
    }

    void receive(Frame frame) {
        long nowNs = System.nanoTime();
        if (frame instanceof Frame.Lapsed notice) {
            if (notice.deadRun() == node.run) {
                node.lapse();
            }
        } else if (node.isDead(frame.from())) {
            if (frame instanceof Frame.Hello hello) {
                bus.send(hello.node(), new Frame.Lapsed(/* from= */ node.run, /* deadRun= */ hello.from()));
            }
        } else if (frame instanceof Frame.Hello hello) {
            if (!node.lapsed && !hello.node().equals(node.name) && others.onHello(hello, nowNs)) {
                note("The node " + hello.node() + " is in the cluster.");
                bus.sendToAll(hello());
            }
        } else if (frame instanceof Frame.Chunk chunk) {
            others.receive(chunk, nowNs);
        } else if (frame instanceof Frame.Ack ack) {
            others.receive(ack, nowNs);
        }
    }

    void lapsed() {
        others.clear();
        List<Long> players = directory.stream()
                .filter(SessionState::secure)
                .map(SessionState::id)
                .toList();
        events.add(new ClusterEvent.LeaseLost(players));
        events.add(new ClusterEvent.Note(
                game, "This node has lost its lease, and disconnects its " + players.size() + " players."));
    }

    /** Starts the streams afresh, once the node has its first run or a new one. */
    void beginRun(boolean outOfRotation) {
        others = new RemoteNodes(node.run, game, bus, directory, revocations, events);
        draining = outOfRotation;
    }

    void save(EnvelopeWriter out) {
        others.save(out.number(sinceMs).flag(ready).flag(isolated));
    }

    void load(EnvelopeReader in) {
        sinceMs = in.number();
        ready = in.flag();
        isolated = in.flag();
        others.load(in, System.nanoTime());
    }

    void rejoined() {
        beginRun(draining);
        note("This node has a new lease.");
    }

    void expelled(Failure reason) {
        events.add(new ClusterEvent.Expelled(reason));
    }

    void cleanUpAfter(long deadRun) {
        for (SessionState session : others.remove(deadRun)) {
            post(new Event.Closed(session.entry(), CloseReason.NODE_LOST));
        }
        post(Runs.lost(deadRun));
    }

    /**
     * Forgets the dead runs. The node that has reaped a run cleans up after it, but only for the games that it hosts.
     * So while some node lacks this game, this node cleans up too.
     */
    void forgetDead(int leasedRuns) {
        List<Long> dead =
                others.all().stream().map(RemoteNode::run).filter(node::isDead).toList();
        dead.forEach(others::remove);
        if (!game.isEmpty() && others.all().size() + 1 < leasedRuns) {
            dead.forEach(run -> post(Runs.lost(run)));
        }
    }

    void post(Event event) {
        events.add(new ClusterEvent.Post(event));
    }

    private void note(String text) {
        if (reportsForNode) {
            events.add(new ClusterEvent.Note("", text));
        }
    }

    private NodeState state() {
        return draining ? NodeState.DRAINING : ready && !node.lapsed ? NodeState.READY : NodeState.STARTING;
    }

    private Frame.Hello hello() {
        return new Frame.Hello(
                node.run,
                node.name,
                secureServer.host(),
                secureServer.port(),
                state(),
                directory.localOnline(),
                sinceMs);
    }

    private FrontStatus.Node describe(Frame.Hello hello, NodeState state) {
        return new FrontStatus.Node(
                hello.node(),
                hello.from() == node.run,
                state.name().toLowerCase(Locale.ROOT),
                hello.host() + ":" + hello.port(),
                hello.online());
    }
}
