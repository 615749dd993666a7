package org.nexq.testkit;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.control.Registration;
import org.nexq.internal.engine.call.HandlerRunner;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.Router;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.JobTimes;
import org.nexq.internal.router.calls.OperationTask;
import org.nexq.internal.router.sessions.Admission;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.History;
import org.nexq.internal.router.sessions.SessionDirectory;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.router.workers.WorkerHandle;

/**
 * The real {@link Router}, driven by the threads of a test. Each thread runs its own call's handler, and any events
 * that are ready. Handlers run outside the lock.
 *
 * <p>The router's time stands still while a handler runs, so no deadline passes. When only time can bring progress, as
 * for a retry or a player who is over a fair share, it is skipped.
 */
final class InProcessFront {
    /** Longer than any wait that the router imposes at its defaults. */
    private static final long MAX_SKIP_NS = TimeUnit.MINUTES.toNanos(5);

    /** A call or an event that the router has handed out. */
    private sealed interface Task {}

    private record CallToRun(CallEnvelope envelope, TestCall call) implements Task {}

    private record EventToRun(ToWorker.RunEvent envelope) implements Task {}

    private record CommandToRun(ToWorker.Operate envelope) implements Task {}

    private final TestClients clients = new TestClients();
    private final MemoryLane lane = new MemoryLane(this::receive);
    private final Router front;
    private final GameRouter router;
    private final WorkerHandle worker;
    private final List<Task> ready = new ArrayList<>();
    private final Map<Long, QueryAnswer> answers = new HashMap<>();

    /** The thread of each handler that is running. */
    private final List<Thread> running = new ArrayList<>();

    /** Null while the plugins are being restarted. */
    private @Nullable PluginHost host;

    private int runningEvents;
    private long lastQueryId;
    private long nowNs;

    InProcessFront(
            Config config,
            Cluster cluster,
            TestClock clock,
            JobTimes jobTimes,
            History history,
            RandomGenerator random) {
        front = new Router(
                config,
                new Router.Dependencies(
                        List.of(new GameRouter.Dependencies(
                                new SessionDirectory(), clients, cluster, jobTimes, history, Admission.EVERYBODY)),
                        () -> false,
                        routerNs -> clock.elapsedNs(),
                        error -> {},
                        random,
                        Runtime.getRuntime().availableProcessors()),
                nowNs);
        router = front.games().get(0);
        clients.attach(router);
        var empty = Registration.Routes.none("");
        var registration = new Registration(
                EnvelopeKind.FORMAT_VERSION,
                0,
                0,
                PoolConfig.DEFAULT,
                0,
                false,
                config.workers().threads(),
                List.of(empty));
        worker = front.workers().join(registration, lane, lane, nowNs);
        front.pools().forEach(pool -> router.calls().adopt(pool, empty, nowNs));
    }

    /** Has these plugins serve from now on, all of them in the default pool. With null, handlers wait. */
    synchronized void serve(@Nullable PluginHost plugins) {
        host = plugins;
        if (plugins != null) {
            // The default pool comes first.
            router.calls().adopt(front.pools().get(0), plugins.announcement(), nowNs);
        }
        notifyAll();
    }

    synchronized TestConnection connect(long pid, Endpoint endpoint, int minorVersion, InetSocketAddress address) {
        boolean hpp = endpoint == Endpoint.HPP;
        Peer peer = hpp
                ? new Peer(0, 0, pid, endpoint, 0, address)
                : router.newPeer(endpoint == Endpoint.AUTH ? 0 : pid, endpoint, minorVersion, address, 0);
        SessionState session = new SessionState(peer, 0, true, 0);
        TestConnection connection =
                new TestConnection(this, session, hpp ? null : router.connect(session, false, nowNs));
        if (!hpp) {
            clients.add(connection);
        }
        return connection;
    }

    synchronized void disconnect(TestConnection connection, CloseReason reason) {
        connection.open = false;
        clients.close(connection.peer.connection(), reason);
    }

    synchronized void crash() {
        clients.dropAll();
    }

    synchronized void post(Event event) {
        router.calls().post(event, null, null);
    }

    synchronized List<Effect.Push> takeInbox(TestConnection connection) {
        List<Effect.Push> pushes = List.copyOf(connection.inbox);
        connection.inbox.clear();
        return pushes;
    }

    /** In the time of {@link TestClock#elapsedNs}. */
    synchronized long nextJobNs() {
        return router.calls().nextJobNs();
    }

    byte[] call(TestConnection connection, TestCall call, int protocol, int method, byte[] body) {
        synchronized (this) {
            if (!connection.open) {
                throw new IllegalStateException("This player's connection has ended.");
            }
            CallQueue queue =
                    connection.queue != null ? connection.queue : router.calls().open(connection.peer, nowNs);
            router.submit(
                    router.calls()
                            .newCall()
                            .from(call, 0, 0)
                            .to(protocol, method, "", "")
                            .with(body, 0, body.length),
                    queue,
                    nowNs);
            if (connection.queue == null) {
                router.calls().close(queue, () -> null);
            }
        }
        runUntilSettled(call, call::isAnswered, true);
        return call.reply();
    }

    OperationTask.Outcome operate(Operation.Command command) {
        var outcome = new CompletableFuture<OperationTask.Outcome>();
        synchronized (this) {
            router.calls().operate(command, outcome::complete, nowNs);
        }
        runUntilSettled(null, outcome::isDone, true);
        return outcome.join();
    }

    /** Runs the events that are due. */
    void runEvents() {
        runUntilSettled(null, () -> true, true);
    }

    synchronized QueryAnswer ask(FrontQuery query) throws InterruptedException {
        long id = ++lastQueryId;
        lane.send(new ToFront.Ask(id, 0, query).encode(new EnvelopeWriter()));
        turn();
        while (!answers.containsKey(id)) {
            wait();
        }
        return answers.remove(id);
    }

    synchronized void tell(FrontQuery query) {
        lane.send(new ToFront.Ask(0, 0, query).encode(new EnvelopeWriter()));
        turn();
    }

    /** The caller may be a plugin's thread that a handler is waiting for, so this waits for no handler. */
    void apply(List<Effect> effects) {
        synchronized (this) {
            lane.send(new ToFront.Apply(0, effects).encode(new EnvelopeWriter()));
        }
        runUntilSettled(null, () -> true, false);
    }

    private void runUntilSettled(@Nullable TestCall call, BooleanSupplier isAnswered, boolean waitsForEvents) {
        for (Runnable next = take(call, isAnswered, waitsForEvents);
                next != null;
                next = take(call, isAnswered, waitsForEvents)) {
            next.run();
        }
    }

    /** Returns this thread's next handler, or null once its call has an answer and the events have all begun. */
    private synchronized @Nullable Runnable take(
            @Nullable TestCall call, BooleanSupplier isAnswered, boolean waitsForEvents) {
        Thread self = Thread.currentThread();
        for (long sinceNs = nowNs; nowNs - sinceNs < MAX_SKIP_NS; ) {
            turn();
            PluginHost plugins = host;
            Task task = ready.stream()
                    .filter(each -> !(each instanceof CallToRun other) || other.call() == call)
                    .findFirst()
                    .orElse(null);
            if (plugins != null && task != null) {
                ready.remove(task);
                running.add(self);
                runningEvents += task instanceof EventToRun ? 1 : 0;
                return () -> run(plugins.newRunner(), task);
            }
            boolean answered = isAnswered.getAsBoolean();
            boolean mayLeaveEvents =
                    plugins == null || running.contains(self) || (!waitsForEvents && !running.isEmpty());
            if (answered && (mayLeaveEvents || router.calls().openEvents() == runningEvents)) {
                return null;
            }
            if (plugins == null || !ready.isEmpty() || running.stream().anyMatch(thread -> thread != self)) {
                awaitChange();
            } else {
                nowNs += Router.INSPECTION_NS;
            }
        }
        throw new IllegalStateException("This call cannot run before the handler that makes it has returned.");
    }

    private void run(HandlerRunner runner, Task task) {
        EnvelopeWriter result = new EnvelopeWriter();
        Throwable thrown;
        if (task instanceof CommandToRun command) {
            ToWorker.Operate operate = command.envelope();
            thrown =
                    runner.command(operate.slot(), operate.sequence(), (Operation.Command) operate.operation(), result);
        } else {
            thrown = task instanceof CallToRun call
                    ? runner.call(call.envelope(), 0, result)
                    : runner.event(((EventToRun) task).envelope(), 0, result);
        }
        synchronized (this) {
            running.remove(Thread.currentThread());
            runningEvents -= task instanceof EventToRun ? 1 : 0;
            long abandoned = router.calls().abandonedEvents();
            lane.send(result);
            turn();
            notifyAll();
            if (task instanceof CallToRun call) {
                call.call().thrown = thrown;
            } else if (task instanceof EventToRun run && thrown != null) {
                Event event = run.envelope().event();
                // The router would try again for as long as the store is away.
                boolean outage = thrown instanceof StoreException store && store.isUnavailable();
                if (outage || !event.cleansUp() || router.calls().abandonedEvents() > abandoned) {
                    throw new AssertionError(
                            "The plugin " + run.envelope().plugin() + " failed to handle " + event.type() + ": "
                                    + thrown,
                            thrown);
                }
            }
        }
    }

    /** Wakes the other threads if the router has news for them. */
    private void turn() {
        int before = ready.size() + answers.size() - router.calls().openCalls();
        do {
            front.turn(nowNs);
        } while (clients.reportDisconnects());
        if (ready.size() + answers.size() - router.calls().openCalls() != before) {
            notifyAll();
        }
    }

    private void receive(byte[] message) {
        EnvelopeReader in = new EnvelopeReader().wrap(message, 0, message.length);
        if (in.value(EnvelopeKind.class) == EnvelopeKind.CALL) {
            CallEnvelope call = new CallEnvelope().read(in);
            CallTask task = (CallTask) Objects.requireNonNull(worker.taskIn(call.slot()));
            ready.add(new CallToRun(call, (TestCall) task.requester()));
        } else {
            ToWorker other = in.value(ToWorker.class);
            if (other instanceof ToWorker.RunEvent event) {
                ready.add(new EventToRun(event));
            } else if (other instanceof ToWorker.Operate operate) {
                ready.add(new CommandToRun(operate));
            } else if (other instanceof ToWorker.Answered answered && answered.queryId() != 0) {
                answers.put(answered.queryId(), answered.answer());
            }
        }
    }

    @SuppressWarnings("WaitNotInLoop") // Its caller loops.
    private void awaitChange() {
        try {
            wait();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for another thread's handler.", e);
        }
    }
}
