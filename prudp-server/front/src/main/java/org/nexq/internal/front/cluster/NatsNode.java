package org.nexq.internal.front.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.nexq.internal.config.ClusterConfig;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionDirectory;

/**
 * This front's membership of a cluster, which all its games share: one lease, one connection to NATS, one range of ids.
 */
public final class NatsNode implements AutoCloseable, LeaseKeeper.Listener {
    final String name;
    final NatsBus bus;

    long run;
    boolean lapsed;

    private final LeaseKeeper keeper;
    private final Executor loop;

    private final Map<String, NatsCluster> games = new LinkedHashMap<>();
    private long nextId;
    private boolean keepsLease;

    /**
     * Runs are numbered in order. A run without a lease is dead, unless its number is above all that have been seen.
     */
    private Set<Long> leased = Set.of();

    private long highestRun;

    private NatsNode(String name, NatsBus bus, LeaseKeeper keeper, Executor loop) {
        this.name = name;
        this.bus = bus;
        this.keeper = keeper;
        this.loop = loop;
    }

    /** Connects to NATS, or throws a {@link Failure}. It has no lease before {@link #join} or {@link #load}. */
    public static NatsNode connect(Config config, StateDirectory state, byte[] secret, Executor loop) {
        ClusterConfig settings = Objects.requireNonNull(config.cluster());
        byte[] purpose = "cluster".getBytes(StandardCharsets.UTF_8);
        String digest = HexFormat.of().formatHex(Keys.hmacMd5(secret, purpose, 0, purpose.length));
        LeaseTable.Applicant self = new LeaseTable.Applicant(settings.node(), instance(state), digest);
        LeaseTable table = new LeaseTable(Objects.requireNonNull(config.store().url()), self, settings.lease());
        LeaseKeeper keeper = new LeaseKeeper(table, settings.lease(), loop);
        return new NatsNode(settings.node(), NatsBus.connect(settings, digest), keeper, loop);
    }

    /** Returns one game's view of the cluster. Every game is added before the node has a lease. */
    public Cluster add(GameConfig game, SessionDirectory directory, Revocations revocations) {
        NatsCluster cluster = new NatsCluster(this, game, games.isEmpty(), directory, revocations);
        games.put(game.name(), cluster);
        // The store may have served a single node before.
        cluster.post(new Event.ConnectionsLost(1, ConnectionIds.END - 1));

        return cluster;
    }

    /** Takes a lease, or throws a {@link Failure}. */
    public void join() {
        LeaseTable.Lease lease = keeper.join();
        run = lease.run();
        nextId = Runs.firstId(run);
        for (NatsCluster game : games.values()) {
            game.beginRun(false);
            lease.earlierRuns().forEach(earlier -> game.post(Runs.lost(earlier)));
        }
    }

    /** Allows or forbids the reaping of lapsed leases, and returns whether a reaping is under way. */
    public boolean setReaps(boolean allowed) {
        return keeper.setReaps(allowed);
    }

    /** Writes the lease, and the streams of these games. */
    public void save(EnvelopeWriter out, List<String> kept) {
        out.number(run).number(nextId).flag(lapsed).number(highestRun).list(leased, EnvelopeWriter::number);
        out.flag(games.values().stream().anyMatch(NatsCluster::isDraining));
        out.list(kept, (o, game) -> Objects.requireNonNull(games.get(game)).save(o.text(game)));
    }

    /** Takes the previous front's lease, so that the other nodes see only a pause. */
    public void load(EnvelopeReader in) {
        run = in.number();
        nextId = in.number();
        lapsed = in.flag();
        highestRun = in.number();
        leased = Set.copyOf(in.list(EnvelopeReader::number));
        boolean draining = in.flag();
        games.values().forEach(game -> game.beginRun(draining));
        in.forEach(() -> Objects.requireNonNull(games.get(in.text())).load(in));
    }

    public void keepLease() {
        keepsLease = true;
        keeper.start(run, this);
    }

    /** Leaves the lease to the front that has taken over. */
    public void abandon() {
        keeper.abandon();
        bus.close();
    }

    /** From now on frames queue for the loop, which must not turn before the node has a lease. */
    public void listen() {
        bus.listen(
                name,
                (game, frame) -> loop.execute(() -> {
                    NatsCluster cluster = games.get(game);
                    if (cluster != null) {
                        cluster.receive(frame);
                    }
                }));
    }

    @Override
    public void rejoined(LeaseTable.Lease lease) {
        lapse();
        lapsed = false;
        run = lease.run();
        nextId = Runs.firstId(run);
        games.values().forEach(NatsCluster::rejoined);
    }

    @Override
    public void expelled(Failure reason) {
        lapse();
        games.values().forEach(game -> game.expelled(reason));
    }

    @Override
    public void reaped(long deadRun) {
        highestRun = Math.max(highestRun, deadRun);
        games.values().forEach(game -> game.cleanUpAfter(deadRun));
    }

    @Override
    public void listRuns(List<Long> runs) {
        leased = Set.copyOf(runs);
        runs.forEach(each -> highestRun = Math.max(highestRun, each));
        games.values().forEach(game -> game.forgetDead(runs.size()));
    }

    @Override
    public void close() {
        bus.close();
        if (keepsLease) {
            keeper.close();
        }
    }

    long nextConnectionId() {
        return nextId++;
    }

    boolean isDead(long otherRun) {
        return otherRun <= highestRun && !leased.contains(otherRun);
    }

    /** The other nodes have cleaned up after this node's players, so those cannot stay. */
    void lapse() {
        if (!lapsed) {
            lapsed = true;
            games.values().forEach(NatsCluster::lapsed);
        }
    }

    private static String instance(StateDirectory state) {
        Path file = state.root().resolve("node-instance");
        try {
            if (!Files.exists(file)) {
                Files.writeString(file, UUID.randomUUID() + "\n");
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw Failure.runtime("Cannot use " + file, e);
        }
    }
}
