package org.nexq.internal.router;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.random.RandomGenerator;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.JobTimes;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.internal.router.sessions.Admission;
import org.nexq.internal.router.sessions.Clients;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.DirectoryQueries;
import org.nexq.internal.router.sessions.EffectApplier;
import org.nexq.internal.router.sessions.History;
import org.nexq.internal.router.sessions.PushCost;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SessionEvent;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.router.workers.WorkerRegistry;
import org.nexq.internal.status.Metric;

/** The sessions and calls of one game. */
public final class GameRouter {
    /** Each new player will add a close event, so logins are refused while this many of a game's events are pending. */
    private static final int MAX_OPEN_EVENTS = 500_000;

    /**
     * What a game's router needs from the process that it runs in.
     *
     * @param directory a cluster puts the sessions of its other nodes into it
     */
    public record Dependencies(
            SessionDirectory directory,
            Clients clients,
            Cluster cluster,
            JobTimes jobTimes,
            History history,
            Admission admission) {}

    private final GameConfig config;
    private final SessionDirectory directory;
    private final Cluster cluster;
    private final History history;
    private final Admission admission;
    private final RandomGenerator random;
    private final EffectApplier effects;
    private final CallDispatcher calls;
    private final Map<Long, CallQueue> queues = new HashMap<>();
    /** The connections that have ended, until their last task has. */
    private final Map<SessionState, Closing> closing = new HashMap<>();

    private record Closing(CallQueue queue, CloseReason reason) {}

    GameRouter(
            Config server,
            int number,
            Dependencies dependencies,
            CallDispatcher.Shared shared,
            RandomGenerator random) {
        config = server.hosted().get(number);
        directory = dependencies.directory();
        cluster = dependencies.cluster();
        history = dependencies.history();
        admission = dependencies.admission();
        this.random = random;
        effects = new EffectApplier(config, server.limits(), directory, dependencies.clients(), cluster, history);
        PushCost pushCost = new PushCost(
                directory, dependencies.clients(), cluster, config.prudp().burst());
        calls = new CallDispatcher(server, number, shared, effects, pushCost, dependencies.jobTimes());
    }

    public SessionDirectory directory() {
        return directory;
    }

    public CallDispatcher calls() {
        return calls;
    }

    public boolean isBanned(long pid) {
        return admission.isBanned(pid);
    }

    /** Whether a player may open a secure connection now. */
    public boolean mayConnect(long pid, long nowNs) {
        if (calls.openEvents() >= MAX_OPEN_EVENTS) {
            config.logger(Router.class.getName())
                    .warn("Turning players away: {} events are waiting for workers.", MAX_OPEN_EVENTS);
            return false;
        }
        return calls.mayConnect(pid, nowNs);
    }

    public Peer newPeer(long pid, Endpoint endpoint, int minorVersion, InetSocketAddress address, int virtualPort) {
        int clientId;
        do {
            clientId = random.nextInt() >>> 1;
        } while (clientId == 0 || directory.byClientId(clientId) != null);
        return new Peer(cluster.nextConnectionId(), clientId, pid, endpoint, minorVersion, address, virtualPort);
    }

    /** Adds a connection of this node, and returns the queue for its calls. */
    public CallQueue connect(SessionState session, boolean tokenDue, long nowNs) {
        CallQueue queue = calls.open(session.peer(), nowNs);
        queues.put(session.id(), queue);
        if (tokenDue) {
            directory.addWithTokenDue(session);
        } else {
            directory.add(session);
        }
        if (session.admitted()) {
            effects.announce(session);
            postSessionEvents();
        }
        return queue;
    }

    /** Ends a connection. The calls that it has already sent still run, and its close event follows them. */
    public void disconnect(SessionState session, CloseReason reason) {
        postSessionEvents();
        directory.end(session);
        cluster.publish(session);
        if (session.admitted()) {
            history.disconnected(session.peer().pid(), reason);
        }
        close(session, new Closing(Objects.requireNonNull(queues.remove(session.id())), reason));
    }

    /** Takes the outcome of a tracked push. */
    public void onDelivery(long trackingId, boolean acknowledged) {
        effects.onDelivery(trackingId, acknowledged);
    }

    /** Takes a call in, behind the events that its connection has caused so far. */
    public void submit(CallTask call, CallQueue queue, long nowNs) {
        postSessionEvents();
        calls.submit(call, queue, nowNs);
    }

    /** Applies an effect that came from another node or from an operator. */
    public void apply(Effect effect) {
        effects.apply(effect);
    }

    public void report(List<Metric> metrics) {
        effects.report(metrics);
        calls.report(metrics);
        metrics.add(Metric.gauge(
                "nexq_directory_entries", "Entries in all of the session directory's tables.", directory.tableSize()));
    }

    WorkerRegistry.Game forWorkers() {
        return new WorkerRegistry.Game(config, calls, new DirectoryQueries(directory, cluster, admission));
    }

    boolean isSettled() {
        return calls.settled() && !effects.hasEvents();
    }

    void dispatch(long nowNs) {
        do {
            postSessionEvents();
            calls.dispatch(nowNs);
        } while (!isSettled());
    }

    Map<WorkerTask, Integer> save(EnvelopeWriter out, long nowNs) {
        directory.save(out);
        effects.save(out);
        List<CallQueue> saved = new ArrayList<>();
        out.list(queues.entrySet(), (o, open) -> {
            o.number(open.getKey());
            saved.add(open.getValue());
        });
        out.list(closing.entrySet(), (o, ended) -> {
            o.number(ended.getKey().id()).value(ended.getValue().reason);
            saved.add(ended.getValue().queue);
        });
        return calls.save(out, saved, nowNs);
    }

    List<WorkerTask> load(EnvelopeReader in, BiFunction<SessionState, CallQueue, Requester> connections, long nowNs) {
        directory.load(in);
        effects.load(in);
        List<CallQueue> loaded = new ArrayList<>();
        List<Requester> requesters = new ArrayList<>();
        in.forEach(() -> {
            SessionState session = Objects.requireNonNull(directory.byId(in.number()));
            CallQueue queue = calls.open(session.peer(), nowNs);
            queues.put(session.id(), queue);
            loaded.add(queue);
            requesters.add(connections.apply(session, queue));
        });
        in.forEach(() -> {
            SessionState session = Objects.requireNonNull(directory.byId(in.number()));
            CallQueue queue = calls.open(session.peer(), nowNs);
            closing.put(session, new Closing(queue, in.value(CloseReason.class)));
            loaded.add(queue);
            requesters.add(new GoneRequester(session));
        });
        List<WorkerTask> tasks = calls.load(in, loaded, requesters, nowNs);
        new HashMap<>(closing).forEach(this::close);
        return tasks;
    }

    private void close(SessionState session, Closing ended) {
        closing.put(session, ended);
        calls.close(ended.queue, () -> {
            closing.remove(session);
            directory.remove(session);
            return session.admitted() ? new Event.Closed(session.entry(), ended.reason) : null;
        });
    }

    private void postSessionEvents() {
        for (SessionEvent next = effects.pollEvent(); next != null; next = effects.pollEvent()) {
            calls.post(next.event(), next.plugin(), queues.get(next.connection()));
        }
    }
}
