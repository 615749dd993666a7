package org.nexq.internal.router;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.calls.WorkerPool;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.router.workers.WorkerHandle;
import org.nexq.internal.router.workers.WorkerProcess;
import org.nexq.internal.router.workers.WorkerRegistry;

/** The games and workers of a front. One thread at a time may use it, and time is always an argument. */
public final class Router {
    /** How often every slot is checked for deadlines and stalls. That way no call needs a timer. */
    public static final long INSPECTION_NS = TimeUnit.MILLISECONDS.toNanos(25);

    private static final long STATS_NS = TimeUnit.SECONDS.toNanos(2);

    /** Workers' reports are much of what an idle server does, so it asks less often. */
    private static final long IDLE_STATS_NS = TimeUnit.SECONDS.toNanos(6);

    /**
     * What a router needs from the process that it runs in.
     *
     * @param games one for each of the config's, in their order
     * @param pluginTime turns the router's time into the one that jobs and rate limits count by. They are the same in a
     *     front. The test kit holds the plugins' time still while it skips over the router's waits.
     * @param onLoggedError gets each error that a worker has logged
     */
    public record Dependencies(
            List<GameRouter.Dependencies> games,
            BooleanSupplier diskFull,
            LongUnaryOperator pluginTime,
            Consumer<String> onLoggedError,
            RandomGenerator random,
            int cores) {}

    private final BooleanSupplier diskFull;
    private final List<GameRouter> games = new ArrayList<>();
    private final List<WorkerPool> pools;
    private final WorkerRegistry workers;
    private int firstGame;
    private long inspectedNs;
    private long statsAskedNs;
    private long statsPeriodNs = STATS_NS;

    public Router(Config config, Dependencies dependencies, long nowNs) {
        diskFull = dependencies.diskFull();
        var shared = CallDispatcher.Shared.of(config, diskFull, dependencies.pluginTime());
        pools = shared.pools();
        dependencies
                .games()
                .forEach(game -> games.add(new GameRouter(config, games.size(), game, shared, dependencies.random())));
        workers = new WorkerRegistry(
                config,
                pools,
                games.stream().map(GameRouter::forWorkers).toList(),
                dependencies.pluginTime(),
                dependencies.onLoggedError(),
                dependencies.random(),
                dependencies.cores(),
                nowNs);
        inspectedNs = nowNs;
        statsAskedNs = nowNs;
    }

    public List<GameRouter> games() {
        return games;
    }

    public List<WorkerPool> pools() {
        return pools;
    }

    public WorkerRegistry workers() {
        return workers;
    }

    /** Adds up a figure of every game's calls. */
    public int sum(ToIntFunction<CallDispatcher> figure) {
        int sum = 0;
        for (int i = 0; i < games.size(); i++) {
            sum += figure.applyAsInt(games.get(i).calls());
        }
        return sum;
    }

    /** Whether a turn would find nothing that has come in since the last one. */
    public boolean isSettled() {
        for (int i = 0; i < games.size(); i++) {
            if (!games.get(i).isSettled()) {
                return false;
            }
        }
        return true;
    }

    /** Reads the workers' results, does what is due, and gives the workers all that they have room for. */
    public void turn(long nowNs) {
        statsPeriodNs = sum(CallDispatcher::openCalls) > 0 ? STATS_NS : statsPeriodNs;
        workers.read(nowNs);
        if (nowNs - inspectedNs >= INSPECTION_NS) {
            inspectedNs = nowNs;
            workers.inspect(diskFull.getAsBoolean(), nowNs);
            games.forEach(game -> game.calls().inspect(nowNs));
        }
        if (nowNs - statsAskedNs >= statsPeriodNs) {
            statsPeriodNs = IDLE_STATS_NS;
            statsAskedNs = nowNs;
            workers.askForStats();
        }
        // The games take turns at having the first pick of the threads that have become free.
        firstGame = (firstGame + 1) % games.size();
        for (int i = 0; i < games.size(); i++) {
            games.get((firstGame + i) % games.size()).dispatch(nowNs);
        }
        for (int i = 0; i < pools.size(); i++) {
            pools.get(i).endTurn();
        }
    }

    /**
     * What is under way that {@link #save} cannot write, if anything. Calls that belong to no connection must have
     * ended too.
     */
    public Optional<String> unsavable() {
        return games.stream()
                .flatMap(game -> game.calls().unsavable().stream())
                .findFirst()
                .or(workers::unsavable);
    }

    /**
     * Writes all that another router needs to carry on, just after a {@link #turn}. It changes nothing.
     *
     * @param successors for each game its number in the other router, or -1 if that lacks it, in which case it must
     *     have no tasks
     * @param processes writes what the other front needs to reach a worker
     */
    public void save(EnvelopeWriter out, int[] successors, Consumer<WorkerProcess> processes, long nowNs) {
        IdentityHashMap<WorkerTask, Integer> numbers = new IdentityHashMap<>();
        out.list(IntStream.of(successors).boxed().toList(), EnvelopeWriter::integer);
        for (int game = 0; game < games.size(); game++) {
            if (successors[game] >= 0) {
                games.get(game).save(out, nowNs).forEach(numbers::put);
            }
        }
        workers.save(out, task -> Objects.requireNonNull(numbers.get(task)), processes);
    }

    /**
     * Takes the place of another router, beside workers of its own that are all on standby. Nothing reaches a worker or
     * a client before {@link #resume}.
     *
     * @param connections for each game, what makes a saved connection the source of calls
     * @param attachments reads what {@link #save} had written about a worker
     * @return the saved workers
     */
    public List<WorkerHandle> load(
            EnvelopeReader in,
            IntFunction<BiFunction<SessionState, CallQueue, Requester>> connections,
            Function<Registration, WorkerRegistry.Attachment> attachments,
            long nowNs) {
        List<Integer> successors = in.list(EnvelopeReader::integer);
        Map<Integer, List<WorkerTask>> tasks = new HashMap<>();
        for (int game : successors) {
            if (game >= 0) {
                tasks.put(game, games.get(game).load(in, connections.apply(game), nowNs));
            }
        }
        return workers.load(in, saved -> saved < 0 ? -1 : successors.get(saved), tasks, attachments);
    }

    /** Follows {@link #load}, once this front serves. */
    public void resume(long nowNs) {
        games.forEach(game -> game.calls().resume(nowNs));
    }

    /** When the next turn is due, if nothing arrives before. */
    public long nextDeadlineNs() {
        boolean busy = workers.needsInspection();
        long jobNs = Long.MAX_VALUE;
        for (int i = 0; i < games.size(); i++) {
            busy |= games.get(i).calls().isBusy();
            jobNs = Math.min(jobNs, games.get(i).calls().nextJobNs());
        }
        return Math.min(busy ? inspectedNs + INSPECTION_NS : statsAskedNs + statsPeriodNs, jobNs);
    }
}
