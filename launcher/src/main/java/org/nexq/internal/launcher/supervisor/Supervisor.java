package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.launcher.process.Supervised;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Release;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.FrontStatus.Note.Topic;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One loop that makes the running processes what they should be. Each turn reaps the dead, asks the front how things
 * stand, and starts or dismisses workers. Requests only change what is wanted, and are answered once it is so.
 */
public final class Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration IDLE_TURN = Duration.ofMillis(1500);
    private static final Duration QUIET_TURN = Duration.ofMillis(500);
    private static final Duration BUSY_TURN = Duration.ofMillis(40);

    /** How long commands that are connected may take to leave before the supervisor's upgrade. */
    private static final int LAST_ANSWER_TURNS = 25;

    private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
    private final List<SupervisedPool> pools = new ArrayList<>();
    private final Map<SupervisedPool, CompletableFuture<String>> scaling = new HashMap<>();
    private final SupervisorContext context;
    private final SupervisedFront front;
    private final Reloads reloads;
    private final ControlSocket control;
    private @Nullable Binaries own;

    private boolean served;
    private boolean stopping;
    private long calls;

    /** Asking for the status is most of what an idle server does, so it is asked less often then. */
    private boolean idle;

    /** A dead front's workers must exit before new ones start, or an exclusive pool would briefly have two. */
    private boolean awaitsOldWorkers;

    public Supervisor(ConfigSource source, StateDirectory state, ControlSocket control, Generation first) {
        this.control = control;
        own = first.binaries();
        context = new SupervisorContext(state, new FrontClient(state::frontSocket), () -> inbox.add(() -> {}));
        first.config().pools().keySet().forEach(name -> pools.add(new SupervisedPool(name, context, first)));
        reloads = new Reloads(context, source, pools, first);
        front = reloads.front();
    }

    /** Takes over the children that this process had before its upgrade. */
    public void inherit(SupervisorUpgrade passed) throws IOException {
        front.inherit(passed);
        reloads.continueAfter(passed.lastGeneration());
        for (SupervisorUpgrade.Pool each : passed.pools()) {
            servingPools()
                    .filter(pool -> pool.name().equals(each.name()))
                    .findAny()
                    .orElseThrow()
                    .inherit(each);
        }
        served = true;
        LOG.info("The supervisor now runs version {} from {}.", Release.version(), Installation.home());
    }

    /** Takes a request from any thread. */
    public CompletableFuture<?> submit(ControlRequest request) {
        return CompletableFuture.supplyAsync(() -> handle(request), inbox::add).thenCompose(Function.identity());
    }

    /**
     * Runs until it is asked to stop. However it ends, its children have ended before.
     *
     * @param onReady called once, when every pool has its workers
     * @throws Failure if a process fails before that
     */
    public void run(Runnable onReady) throws InterruptedException {
        if (!served) {
            awaitOrphanedFront();
        }
        try {
            while (!stopping) {
                turn(System.nanoTime(), onReady);
                Optional<Reloads.ColdRestart> cold = reloads.takeColdRestart();
                if (cold.isPresent()) {
                    restartCold(cold.get());
                }
                upgradeIfOutdated();
                await(isChanging() ? BUSY_TURN : idle ? IDLE_TURN : QUIET_TURN);
            }
        } finally {
            stopping = true;
            stopChildren();
            reloads.current().cleanUp(context.state());
        }
    }

    /**
     * After an upgrade, executes the new installation's supervisor in this process, since only that one knows the new
     * config keys and titles. It waits until no reload or scaling is under way.
     */
    private void upgradeIfOutdated() throws InterruptedException {
        if (own == null || own.isSameAs(reloads.current().binaries()) || !isQuiet()) {
            return;
        }
        own = null;
        try {
            List<SupervisorUpgrade.Pool> passed = new ArrayList<>();
            for (SupervisedPool pool : pools) {
                passed.add(pool.passOn());
            }
            var upgrade = new SupervisorUpgrade(
                    reloads.current().number(), reloads.lastNumber(), front.passOn(), front.passOnLeaving(), passed);
            control.passOn();
            for (int turns = 0; control.isAnswering() && turns < LAST_ANSWER_TURNS; turns++) {
                await(BUSY_TURN);
            }
            Logging.flush();
            if (!stopping) {
                upgrade.execute(reloads.current(), context.state());
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            LOG.error("The supervisor stays at version {}: {}.", Release.version(), e.getMessage());
            control.reopen(this::submit);
        }
    }

    private boolean isQuiet() {
        return served
                && reloads.isIdle()
                && scaling.isEmpty()
                && front.isRunning()
                && pools.stream().allMatch(pool -> pool.isSettled() && !pool.isRemoved());
    }

    /** Stops the serving generation and starts the next. If that does not come up, the earlier one starts again. */
    private void restartCold(Reloads.ColdRestart restart) throws InterruptedException {
        Generation earlier = reloads.current();
        stopChildren();
        reloads.startOverFrom(restart.generation());
        served = false;
        try {
            while (!served && !stopping) {
                turn(System.nanoTime(), () -> context.front().announce(Topic.RELOAD, Level.INFO, restart.message()));
                await(BUSY_TURN);
            }
            Reloads.applyLogSettings(earlier.config(), restart.generation().config());
            earlier.markReplaced();
            Snapshot.delete(earlier.snapshot().directory());
            if (served) {
                restart.reply().complete(restart.message());
            }
        } catch (Failure e) {
            stopChildren();
            reloads.startOverFrom(earlier);
            served = true;
            Snapshot.delete(restart.generation().snapshot().directory());
            String message = "The restart failed after the old processes had stopped, and they are starting again: "
                    + e.sentence();
            context.front().announce(Topic.RELOAD, Level.ERROR, message);
            restart.reply().completeExceptionally(Failure.runtime(message));
        }
    }

    /** The front of a supervisor that has just been killed holds the ports for a moment longer. */
    private void awaitOrphanedFront() throws InterruptedException {
        long deadlineNs =
                System.nanoTime() + Supervised.ORPHAN_GRACE.multipliedBy(2).toNanos();
        Optional<RoleLock> lock = context.state().tryLock("front");
        while (lock.isEmpty() && !stopping && System.nanoTime() - deadlineNs < 0) {
            await(BUSY_TURN);
            lock = context.state().tryLock("front");
        }
        lock.ifPresent(RoleLock::close);
    }

    private void turn(long nowNs, Runnable onReady) {
        reloads.watchStandby(Optional.empty(), nowNs);
        front.reap(nowNs).ifPresent(cause -> frontEnded(cause, nowNs));
        for (SupervisedPool pool : pools) {
            pool.reap(nowNs).forEach(loss -> workerLost(pool, loss, nowNs));
        }
        pools.removeIf(pool -> pool.isRemoved() && pool.isEmpty());
        awaitsOldWorkers &= hasWorkers();
        Optional<FrontStatus> status = front.poll(nowNs);
        reloads.watchStandby(status, nowNs);
        idle = status.isPresent() && isIdle(status.get());
        if (status.isPresent()) {
            pools.forEach(pool -> pool.observe(status.get(), served && reloads.candidate() == null, nowNs));
            if (served) {
                reloads.advance(status.get(), nowNs);
            } else if (pools.stream().allMatch(SupervisedPool::isReady)) {
                served = true;
                onReady.run();
            }
        }
        startWhatIsMissing(nowNs);
        scaling.entrySet().removeIf(entry -> finishIfSettled(entry.getKey(), entry.getValue()));
    }

    private boolean isIdle(FrontStatus status) {
        long before = calls;
        calls = status.pools().stream().mapToLong(FrontStatus.Pool::calls).sum();
        return served && calls == before && status.front().waiting() == 0 && scaling.isEmpty() && reloads.isIdle();
    }

    private void startWhatIsMissing(long nowNs) {
        try {
            front.startIfMissing(nowNs);
            if (front.isRunning() && !awaitsOldWorkers) {
                pools.forEach(pool -> pool.converge(reloads.candidate(), nowNs));
            }
        } catch (Failure e) {
            // The machine is out of memory or of processes. Those that run keep serving, and the next turn tries again.
            failIfStarting(e);
            LOG.error("{}", e.sentence());
        }
    }

    private void frontEnded(Failure cause, long nowNs) {
        failIfStarting(cause);
        context.front()
                .announce(Topic.RESTART, Level.ERROR, cause.sentence() + " Restarting the front and its workers.");
        reloads.fail(cause);
        pools.forEach(pool -> pool.abandon(Supervised.ORPHAN_GRACE, true, nowNs));
        awaitsOldWorkers = true;
    }

    private void workerLost(SupervisedPool pool, SupervisedPool.Loss loss, long nowNs) {
        failIfStarting(loss.cause());
        if (loss.generation() == reloads.candidate()) {
            reloads.onCandidateLoss(loss.cause());
        } else if (loss.generation() == reloads.current()) {
            pool.onWorkerLost(loss, nowNs);
            if (loss.failedToStart()) {
                failScaling(
                        pool, "A new worker failed to start: " + loss.cause().sentence());
            }
        }
    }

    private void failIfStarting(Failure cause) {
        if (!served) {
            throw cause;
        }
    }

    private CompletableFuture<?> handle(ControlRequest request) {
        if (request instanceof ControlRequest.SupervisorStatus) {
            return CompletableFuture.completedFuture(new SupervisorStatus(
                    ProcessHandle.current().pid(),
                    reloads.current().number(),
                    servingPools().map(SupervisedPool::supervisorStatus).toList()));
        } else if (request instanceof ControlRequest.Stop) {
            stopping = true;
            return new CompletableFuture<>();
        } else if (stopping) {
            throw Failure.runtime("The server is stopping.");
        } else if (request instanceof ControlRequest.Scale scale) {
            return scale(scale);
        }
        return request instanceof ControlRequest.Reload || request instanceof ControlRequest.Restart
                ? reloads.request(request)
                : reloads.current().answer(request, true, "The supervisor does not take this request.");
    }

    private CompletableFuture<String> scale(ControlRequest.Scale request) {
        SupervisedPool pool = servingPools()
                .filter(each -> each.name().equals(request.pool()))
                .findAny()
                .orElse(null);
        if (pool == null) {
            throw Failure.usage("There is no pool " + request.pool() + "; the server has "
                    + String.join(", ", reloads.current().config().pools().keySet()) + ".");
        }
        if (reloads.current().pool(pool.name()).exclusive() && request.size() != null && request.size() > 1) {
            throw Failure.usage("The pool " + pool.name() + " is exclusive, so it has one worker at most.");
        }
        int before = pool.size();
        pool.scale(request.size());
        if (pool.size() != before) {
            failScaling(pool, "Another command has since scaled the pool to " + pool.size() + ".");
        }
        return scaling.computeIfAbsent(pool, key -> new CompletableFuture<>());
    }

    private Stream<SupervisedPool> servingPools() {
        return pools.stream()
                .filter(pool ->
                        !pool.isRemoved() && reloads.current().config().pools().containsKey(pool.name()));
    }

    private void failScaling(SupervisedPool pool, String sentence) {
        CompletableFuture<String> reply = scaling.remove(pool);
        if (reply != null) {
            reply.completeExceptionally(Failure.runtime(sentence));
        }
    }

    private static boolean finishIfSettled(SupervisedPool pool, CompletableFuture<String> reply) {
        if (pool.isRemoved()) {
            reply.completeExceptionally(Failure.runtime("The pool " + pool.name() + " has been removed."));
        } else if (pool.isSettled()) {
            String workers = pool.size() + (pool.size() == 1 ? " worker." : " workers.");
            reply.complete("Pool " + pool.name() + " has " + workers);
        }
        return reply.isDone();
    }

    /** Whether a request is waiting for a change that only polling the front will show. */
    private boolean isChanging() {
        return reloads.needsPolling() || pools.stream().anyMatch(pool -> pool.has(SupervisedWorker::isAboutToRegister));
    }

    private boolean hasWorkers() {
        return !pools.stream().allMatch(SupervisedPool::isEmpty);
    }

    /**
     * Stops the front first, which finishes the calls, disconnects the clients, runs their close events and ends the
     * workers.
     */
    private void stopChildren() throws InterruptedException {
        Duration grace = Supervised.ORPHAN_GRACE;
        if (served) {
            LOG.info("Stopping.");
            grace = front.longestStop();
        }
        long startNs = System.nanoTime();
        reloads.dismissCandidate(grace);
        front.stop(grace, startNs);
        for (SupervisedPool pool : pools) {
            pool.abandon(grace, !served || !front.isRunning(), startNs);
        }
        while (front.hasProcesses() || hasWorkers()) {
            await(BUSY_TURN);
            long nowNs = System.nanoTime();
            if (front.reap(nowNs).isPresent()) {
                pools.forEach(pool -> pool.abandon(Supervised.ORPHAN_GRACE, true, nowNs));
            }
            pools.forEach(pool -> pool.reap(nowNs));
        }
    }

    private void await(Duration longest) throws InterruptedException {
        for (Runnable task = inbox.poll(longest.toMillis(), TimeUnit.MILLISECONDS); task != null; task = inbox.poll()) {
            task.run();
        }
    }
}
