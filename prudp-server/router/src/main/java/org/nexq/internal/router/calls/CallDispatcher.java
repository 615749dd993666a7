package org.nexq.internal.router.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.router.sessions.EffectApplier;
import org.nexq.internal.router.sessions.PushCost;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.model.ResultCode;

/**
 * Takes one game's calls and events in, and gives each to a worker once its connection, its account and its serial
 * group allow.
 */
public final class CallDispatcher {

    private final Responder responder;
    private final RouteTable routes;
    private final TaskScheduler scheduler;
    private final EventScheduler events;
    private final FairShares shares;
    private final TaskCompleter completer;
    private final TaskTarget serverTables;
    private final TaskHandover handover;
    private int openOperations;
    private boolean stopping;

    /** What the dispatchers of all games share. Each list of parts has one for each game. */
    public record Shared(
            List<WorkerPool> pools,
            WorkerPool unrouted,
            List<SharedLimit> ownTurnBytes,
            BooleanSupplier diskFull,
            LongUnaryOperator pluginTime) {
        public static Shared of(Config config, BooleanSupplier diskFull, LongUnaryOperator pluginTime) {
            int games = config.hosted().size();
            List<WorkerPool> pools = new ArrayList<>();
            config.pools().forEach((name, pool) -> pools.add(new WorkerPool(name, pool.exclusive(), games)));
            return new Shared(pools, new WorkerPool("", false, games), SharedLimit.among(games), diskFull, pluginTime);
        }
    }

    public CallDispatcher(
            Config config, int number, Shared shared, EffectApplier effects, PushCost pushCost, JobTimes jobTimes) {
        GameConfig game = config.hosted().get(number);
        List<WorkerPool> pools = shared.pools();
        responder = new Responder(game, effects);
        routes = new RouteTable(game.name(), number, pools.size());
        serverTables = routes.target(pools.get(0), Operation.class, null, true);
        serverTables.profile().usesStore = true;
        shares = new FairShares(config.limits());
        scheduler = new TaskScheduler(
                new WaitingLimits(
                        config.limits(), pools.size(), shared.ownTurnBytes().get(number), shared.diskFull()),
                pools.stream().map(pool -> pool.queues.get(number)).toList(),
                shared.unrouted().queues.get(number),
                routes,
                responder,
                shares);
        events = new EventScheduler(game, pools, routes, scheduler, jobTimes, shared.pluginTime());
        completer = new TaskCompleter(
                game,
                scheduler,
                responder,
                events,
                shares,
                effects,
                pushCost,
                config.workers().callTimeout());
        handover = new TaskHandover(pools, routes, scheduler, events, shares);
    }

    public TaskCompleter completer() {
        return completer;
    }

    /** Whether a player may open another connection, which it may not while it is far over its share. */
    public boolean mayConnect(long pid, long nowNs) {
        return shares.mayConnect(pid, nowNs);
    }

    /** The queue for a connection or an HPP request. It must be {@linkplain #close closed}. */
    public CallQueue open(Peer peer, long nowNs) {
        return new CallQueue(shares.acquire(peer, nowNs));
    }

    /** Once a queue's tasks have ended, asks for its close event, if it has one, and posts that. */
    public void close(CallQueue queue, Supplier<@Nullable Event> closeEvent) {
        queue.whenEmpty(() -> {
            Event event = closeEvent.get();
            if (event != null) {
                events.post(event, null, null, queue.share);
            }
            if (queue.share != null) {
                shares.release(queue.share);
            }
        });
    }

    /** A blank call, to be filled in and then submitted or refused. */
    public CallTask newCall() {
        return scheduler.newCall();
    }

    public void submit(CallTask call, CallQueue queue, long nowNs) {
        scheduler.submit(call, queue, stopping ? Refusal.STOPPING : null, nowNs);
    }

    public void refuse(CallTask call, CallQueue queue, Refusal refusal, long nowNs) {
        scheduler.submit(call, queue, refusal, nowNs);
    }

    /**
     * Posts an event, behind the tasks of a queue if one is given.
     *
     * @param plugin null for all that listen. Only such an event is charged to the queue's account.
     */
    public void post(Event event, @Nullable String plugin, @Nullable CallQueue queue) {
        events.post(event, plugin, queue, queue == null || plugin != null ? null : queue.share);
    }

    public List<Registration.Command> commands() {
        return List.copyOf(routes.commands().keySet());
    }

    /** Whether the default pool, which has the operations on the server's own tables, could take one now. */
    public boolean canOperate() {
        return serverTables.pool().anyWorker(PoolMember::isResponsive);
    }

    /** Has a worker carry an operation out. One on the server's own tables goes ahead of the calls that wait. */
    public void operate(Operation operation, Consumer<OperationTask.Outcome> onEnded, long nowNs) {
        openOperations++;
        Consumer<OperationTask.Outcome> counted = outcome -> {
            openOperations--;
            onEnded.accept(outcome);
        };
        if (!(operation instanceof Operation.Command command)) {
            scheduler.addAhead(new OperationTask(operation, serverTables, counted), nowNs);
            return;
        }
        routes.commands().entrySet().stream()
                .filter(route -> route.getKey().plugin().equals(command.plugin())
                        && route.getKey().name().equals(command.name()))
                .findAny()
                .ifPresentOrElse(
                        route -> scheduler.add(new OperationTask(operation, route.getValue(), counted), null),
                        () -> counted.accept(new OperationTask.Outcome(ResultCode.CORE_NOT_IMPLEMENTED, new byte[0])));
    }

    /** Whether a player has a secure connection here, or calls or events that have not ended. */
    public boolean isActive(long pid) {
        return shares.isActive(pid);
    }

    /** Lets others into the serial group of a running task. */
    public void leaveGroup(WorkerTask task) {
        SerialGroup group = task.target().group();
        if (group != null) {
            scheduler.leaveGroup(group, task);
        }
    }

    /** Grants the query, now or later, once a task that has left its serial group has it again. */
    public void reenterGroup(WorkerTask task, boolean shared, long queryId) {
        SerialGroup group = task.target().group();
        if (group == null) {
            task.grant(queryId);
        } else {
            scheduler.reenterGroup(group, task, shared, queryId);
        }
    }

    /** Grants the query, now or later, once a task that shares its serial group has a partition of it. */
    public void enterPartition(WorkerTask task, long partition, long queryId) {
        SerialGroup group = task.target().group();
        if (group == null) {
            task.grant(queryId);
        } else {
            group.enterPartition(task, partition, queryId);
        }
    }

    /** A sentence about a method that the worker claims while a different plugin of another pool serves it. */
    public Optional<String> conflict(WorkerPool pool, Registration.Routes worker) {
        return routes.conflict(pool, worker);
    }

    /** Makes a worker's methods, listeners and jobs those of its pool. */
    public void adopt(WorkerPool pool, Registration.Routes worker, long nowNs) {
        routes.adopt(pool, worker);
        events.adopt(pool, worker, nowNs);
        // The clean-up after earlier connections starts ahead of the first calls.
        scheduler.dispatch(nowNs);
        scheduler.routesChanged(nowNs);
    }

    /** While it is not accepting, calls are refused and no job starts. Those that have been accepted still run. */
    public void setAccepting(boolean accepting) {
        stopping = !accepting;
    }

    /** What is under way that {@link #save} cannot write, if anything. */
    public Optional<String> unsavable() {
        if (openOperations > 0) {
            return Optional.of("an operator's command");
        } else if (completer.recovering()) {
            return Optional.of("the check of an unconfirmed commit");
        }
        return scheduler.isCatchingUp()
                ? Optional.of("the events from before a pool's first worker")
                : Optional.empty();
    }

    /**
     * Writes the routes and the tasks, of which every call must be in one of these queues. Returns the tasks' numbers.
     */
    public Map<WorkerTask, Integer> save(EnvelopeWriter out, List<CallQueue> queues, long nowNs) {
        return handover.save(out, queues, nowNs);
    }

    /** Fills new queues, which stand for the saved ones. Returns the tasks by number. */
    public List<WorkerTask> load(EnvelopeReader in, List<CallQueue> queues, List<Requester> requesters, long nowNs) {
        return handover.load(in, queues, requesters, nowNs);
    }

    /** Follows {@link #load}, once this front serves. */
    public void resume(long nowNs) {
        scheduler.resume(nowNs);
    }

    public boolean accepting() {
        return !stopping;
    }

    /** Refuses the calls that have waited too long, and starts the retries that are due. */
    public void inspect(long nowNs) {
        scheduler.expire(nowNs);
        events.startDueRetries(nowNs);
        completer.inspect(nowNs);
    }

    /** Starts the jobs that are due, and gives the workers all that they have room for. */
    public void dispatch(long nowNs) {
        if (!stopping) {
            events.startDueJobs(nowNs);
        }
        scheduler.dispatch(nowNs);
    }

    /** Whether {@link #dispatch} has seen every task that could run. */
    public boolean settled() {
        return scheduler.settled();
    }

    /** Whether any task is open, so that {@link #inspect} has something to look at. */
    public boolean isBusy() {
        return scheduler.openCalls() > 0 || events.open() > 0 || openOperations > 0 || completer.recovering();
    }

    /** When the next job is due, in the plugins' time. */
    public long nextJobNs() {
        return stopping ? Long.MAX_VALUE : events.nextJobNs();
    }

    /** Calls whose handlers have not ended. */
    public int openCalls() {
        return scheduler.openCalls();
    }

    /** Events whose handlers have not ended. */
    public int openEvents() {
        return events.open() + events.held();
    }

    /** Clean-up events that have failed on every attempt. */
    public long abandonedEvents() {
        return events.abandoned();
    }

    public long answered() {
        return responder.answered;
    }

    public long failures() {
        return responder.failures;
    }

    public long faults() {
        return responder.faults;
    }

    public List<FrontStatus.Method> methods() {
        return routes.status();
    }

    public void report(List<Metric> metrics) {
        responder.report(metrics);
        completer.report(metrics);
        metrics.add(Metric.counter(
                "nexq_throttled_calls_total", "Calls that waited for their account's fair share.", shares.throttled()));
        metrics.add(Metric.counter(
                "nexq_abandoned_events_total", "Clean-up events that failed three times.", abandonedEvents()));
    }
}
