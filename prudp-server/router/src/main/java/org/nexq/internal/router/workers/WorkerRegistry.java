package org.nexq.internal.router.workers;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.LaneException;
import org.nexq.internal.lane.WorkerLane;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.WorkerPool;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.internal.router.sessions.DirectoryQueries;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.WorkerState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The registered workers, from standby to exit. */
public final class WorkerRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerRegistry.class);

    /** Limits the batches read from one worker, so that it cannot keep the loop from the network. */
    private static final int BATCHES_PER_TURN = 64;

    /** What the workers' tasks and questions need of one game. */
    public record Game(GameConfig config, CallDispatcher calls, DirectoryQueries queries) {}

    /** A worker's lane and process. */
    public record Attachment(WorkerLane lane, WorkerProcess process) {}

    private final List<WorkerHandle> all = new ArrayList<>();
    private final Map<String, String> logLevels = new LinkedHashMap<>();
    private final List<WorkerPool> pools;
    private final List<Game> games;
    private final RandomGenerator random;
    private final KeyDerivationQueue derivations;
    private final ResultReader results;
    private final Watchdog watchdog;
    private int promotedGeneration;
    private boolean stopping;
    private boolean isolated;

    public WorkerRegistry(
            Config config,
            List<WorkerPool> pools,
            List<Game> games,
            LongUnaryOperator pluginTime,
            Consumer<String> onLoggedError,
            RandomGenerator random,
            int cores,
            long nowNs) {
        this.pools = pools;
        this.games = games;
        this.random = random;
        derivations = new KeyDerivationQueue(config.limits(), cores, nowNs);
        results = new ResultReader(games, derivations, pluginTime, onLoggedError);
        watchdog = new Watchdog(config.workers(), games);
    }

    /** Why this worker cannot join, as a sentence. */
    public Optional<String> objection(Registration worker) {
        if (worker.formatVersion() != EnvelopeKind.FORMAT_VERSION) {
            return Optional.of("The front speaks lane format " + EnvelopeKind.FORMAT_VERSION + " and this worker "
                    + worker.formatVersion() + "; run the same version of NexQ for both.");
        }
        if (stopping) {
            return Optional.of("The front is stopping.");
        }
        Optional<WorkerPool> pool = poolOf(worker);
        if (pool.isEmpty()) {
            return Optional.of("The front has no pool named " + worker.pool() + "; a new pool needs a new front.");
        }
        List<String> names = games.stream().map(game -> game.config().name()).toList();
        if (!names.equals(worker.gameNames())) {
            return Optional.of("The front has other games than this worker; a change to their list needs a new front.");
        }
        if (worker.generation() > 0) {
            // All pools of a generation load the same plugins, and have checked them. Older routes are about to go.
            return Optional.empty();
        }
        return IntStream.range(0, games.size())
                .mapToObj(game -> games.get(game)
                        .calls()
                        .conflict(pool.get(), worker.games().get(game)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Adds a worker to which there is no {@link #objection}. */
    public WorkerHandle join(Registration registration, WorkerLane lane, WorkerProcess process, long nowNs) {
        WorkerHandle worker = new WorkerHandle(
                registration, poolOf(registration).orElseThrow(), lane, process, games, random.nextLong() | 1);
        worker.awaitsPromotion = registration.standby() && registration.generation() > promotedGeneration;
        if (registration.generation() > 0 && registration.generation() < promotedGeneration) {
            // It was still starting at the reload, and would bring the old routes back.
            worker.drain();
        }
        all.add(worker);
        worker.pool.add(worker);
        logLevels.forEach((logger, level) -> worker.tell(new ToWorker.SetLogLevel(logger, level)));
        if (isolated) {
            worker.tell(new ToWorker.Isolated(true));
        }
        activateStandbys(nowNs);
        return worker;
    }

    /** Takes note that a worker's socket has closed. */
    public void disconnected(WorkerHandle worker, long nowNs) {
        watchdog.lose(worker, nowNs);
        removeExited(nowNs);
    }

    /**
     * Ends a generation's standby, and drains those before it. Workers of a front without a supervisor have no
     * generation.
     */
    public void promote(int generation, List<String> keptPools, long nowNs) {
        promotedGeneration = Math.max(promotedGeneration, generation);
        for (WorkerHandle worker : all) {
            int own = worker.generation;
            if (own == generation) {
                worker.awaitsPromotion = false;
            } else if (own > 0 && worker.active() && keptPools.contains(worker.registration.pool())) {
                worker.generation = generation;
                // Its pool gets no new worker to declare routes for the games that were added, so declare them empty.
                IntStream.range(0, games.size())
                        .filter(game -> !worker.gameNumbers.workerHas(game))
                        .forEach(game -> games.get(game)
                                .calls()
                                .adopt(
                                        worker.pool,
                                        Registration.Routes.none(
                                                games.get(game).config().name()),
                                        nowNs));
            } else if (own > 0 && own < generation) {
                worker.drain();
            }
        }
        activateStandbys(nowNs);
    }

    /** Drains them all, and takes no more. */
    public void drainAll() {
        stopping = true;
        all.forEach(WorkerHandle::drain);
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** Whether every pool has a worker that is ready. */
    public boolean ready() {
        return pools.stream().allMatch(pool -> anyIn(pool, WorkerHandle::active));
    }

    public void setLogLevel(String logger, String level) {
        logLevels.put(logger, level);
        all.forEach(worker -> worker.tell(new ToWorker.SetLogLevel(logger, level)));
    }

    public void setIsolated(boolean outOfReach) {
        isolated = outOfReach;
        all.forEach(worker -> worker.tell(new ToWorker.Isolated(outOfReach)));
    }

    public List<FrontStatus.Worker> status(boolean detailed, long nowNs) {
        return all.stream().map(worker -> worker.status(detailed, nowNs)).toList();
    }

    /** Why a worker that is ready cannot use the store. */
    public Optional<String> storeOutage() {
        return all.stream()
                .filter(WorkerHandle::active)
                .map(worker -> worker.stats.storeOutage())
                .filter(reason -> !reason.isEmpty())
                .findFirst();
    }

    /** What the plugins of one game's workers that are ready cannot reach. */
    public List<FrontStatus.Outage> outages(String game) {
        return all.stream()
                .filter(WorkerHandle::active)
                .flatMap(worker -> worker.stats.outages().stream())
                .filter(outage -> outage.game().equals(game))
                .distinct()
                .toList();
    }

    /** A game's calls that no worker has been given yet. */
    public int waitingCalls(int game) {
        return games.get(game).calls().openCalls()
                - all.stream().mapToInt(worker -> worker.callsInFlight[game]).sum();
    }

    public int waitingEvents() {
        return games.stream().mapToInt(game -> game.calls().openEvents()).sum()
                - all.stream().mapToInt(worker -> worker.eventsInFlight).sum();
    }

    /** Reads what the workers have returned. */
    public void read(long nowNs) {
        for (int i = 0; i < all.size(); i++) {
            if (!all.get(i).lost) {
                read(all.get(i), BATCHES_PER_TURN, nowNs);
            }
        }
    }

    /** Whether some worker is leaving or has stalled, so that {@link #inspect} has something to look at. */
    public boolean needsInspection() {
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).stalled || all.get(i).state.phase() == WorkerState.DRAINING) {
                return true;
            }
        }
        return false;
    }

    public void inspect(boolean diskFull, long nowNs) {
        all.forEach(worker -> watchdog.inspect(worker, diskFull, stopping, nowNs));
        removeExited(nowNs);
        derivations.advance(nowNs);
    }

    public void askForStats() {
        for (WorkerHandle worker : all) {
            if (!worker.stalled && worker.lane.hasRoom()) {
                worker.tell(new ToWorker.Report());
            }
        }
    }

    public void report(List<Metric> metrics) {
        watchdog.report(metrics);
        derivations.report(metrics);
    }

    /** What is under way that {@link #save} cannot write, if anything. */
    public Optional<String> unsavable() {
        for (WorkerHandle worker : all) {
            if (worker.lost) {
                return Optional.of("the exit of " + worker);
            } else if (!worker.ownCommits.isEmpty()) {
                return Optional.of("a commit of " + worker);
            }
        }
        return Optional.empty();
    }

    public void save(EnvelopeWriter out, ToIntFunction<WorkerTask> numbers, Consumer<WorkerProcess> processes) {
        out.list(all, (o, worker) -> {
            o.value(worker.registration);
            processes.accept(worker.process);
            worker.save(o.number(worker.id), numbers);
        });
        derivations.save(out, all);
        results.buckets.save(out);
        out.integer(promotedGeneration).flag(isolated);
    }

    /**
     * Adds the previous front's workers, and returns them.
     *
     * @param successors gives the present number of each saved game, or -1
     * @param tasks each present game's, by number
     */
    public List<WorkerHandle> load(
            EnvelopeReader in,
            IntUnaryOperator successors,
            Map<Integer, List<WorkerTask>> tasks,
            Function<Registration, Attachment> attachments) {
        List<WorkerHandle> loaded = in.list(each -> {
            Registration registration = in.value(Registration.class);
            Attachment attachment = attachments.apply(registration);
            WorkerHandle worker = new WorkerHandle(
                    registration,
                    WorkerPool.named(registration.pool(), pools),
                    attachment.lane(),
                    attachment.process(),
                    games,
                    in.number());
            worker.load(in, successors, tasks);
            return worker;
        });
        derivations.load(in, successors, loaded);
        results.buckets.load(in, successors);
        promotedGeneration = in.integer();
        isolated = in.flag();
        if (isolated) {
            setIsolated(true);
        }
        all.addAll(loaded);
        loaded.forEach(worker -> worker.pool.add(worker));
        return loaded;
    }

    private void read(WorkerHandle worker, int maxBatches, long nowNs) {
        try {
            results.read(worker, maxBatches, nowNs);
        } catch (LaneException e) {
            LOG.error("The lane of {} is damaged: {}", worker, e.getMessage());
            watchdog.lose(worker, nowNs);
        }
    }

    private void removeExited(long nowNs) {
        for (int i = all.size() - 1; i >= 0; i--) {
            WorkerHandle worker = all.get(i);
            if (worker.lost && !worker.process.isRunning()) {
                read(worker, Integer.MAX_VALUE, nowNs);
                watchdog.onWorkerExit(worker, nowNs);
                worker.process.release();
                all.remove(i);
                worker.pool.remove(worker);
                activateStandbys(nowNs);
            }
        }
    }

    private void activateStandbys(long nowNs) {
        for (WorkerHandle worker : all) {
            if (worker.state == WorkerState.STARTING
                    && !worker.awaitsPromotion
                    && !(worker.pool.exclusive && anyIn(worker.pool, other -> other.hasBeenActive))) {
                worker.state = WorkerState.READY;
                worker.hasBeenActive = true;
                worker.tell(new ToWorker.Activate(worker.id));
                worker.tell(new ToWorker.Report());
                for (int game = 0; game < games.size(); game++) {
                    games.get(game)
                            .calls()
                            .adopt(worker.pool, worker.registration.games().get(game), nowNs);
                }
            }
        }
    }

    private boolean anyIn(WorkerPool pool, Predicate<WorkerHandle> test) {
        return all.stream().anyMatch(worker -> worker.pool == pool && test.test(worker));
    }

    private Optional<WorkerPool> poolOf(Registration worker) {
        return pools.stream().filter(pool -> pool.name.equals(worker.pool())).findFirst();
    }
}
