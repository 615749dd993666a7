package org.nexq.internal.launcher.supervisor;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.FrontStatus.Note.Topic;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Replaces the serving generation with a candidate. The candidate's workers start on standby. Once all have registered,
 * the front switches to them in one step and the old ones drain. If one fails first, the candidate is dropped and
 * nothing has changed. If the candidate needs a new front, its workers register with that front, and the switch happens
 * when it takes over.
 */
final class Reloads {
    /** How long a reply waits for a front that has handed over. Its file transfers may keep it for longer. */
    private static final long OLD_FRONT_NS = TimeUnit.SECONDS.toNanos(5);

    /** A candidate that has passed its trial, and whose front cannot take over from the serving one. */
    record ColdRestart(Generation generation, CompletableFuture<String> reply, String message) {}

    /**
     * A generation that is draining, and what to do when its last process has exited.
     *
     * @param revocations sent a second time then, because its workers issue tickets for as long as they run
     */
    private record RetiringGeneration(
            Generation generation,
            Queue<ControlRequest.Revoke> revocations,
            BooleanSupplier frontHasGone,
            Runnable reply) {}

    private final SupervisorContext context;
    private final ConfigSource source;
    private final List<SupervisedPool> pools;
    private final SupervisedFront front;
    private final List<RetiringGeneration> retiring = new ArrayList<>();
    private final Queue<ControlRequest.Revoke> unsentRevocations = new ArrayDeque<>();
    private final Map<ControlRequest, CompletableFuture<String>> asked = new LinkedHashMap<>();
    private Generation current;
    private int lastNumber;
    private @Nullable Generation candidate;
    private @Nullable StandbyFront standby;
    private CompletableFuture<String> candidateReply = new CompletableFuture<>();
    private boolean restarts;
    private boolean mayDisconnect;
    private String losses = "";
    private @Nullable ColdRestart coldRestart;

    /** Set once the front has been asked to switch. It may have done so, so the reload can no longer be abandoned. */
    private boolean promoting;

    Reloads(SupervisorContext context, ConfigSource source, List<SupervisedPool> pools, Generation first) {
        this.context = context;
        this.source = source;
        this.pools = pools;
        front = new SupervisedFront(context, this::current);
        current = first;
        lastNumber = first.number();
    }

    SupervisedFront front() {
        return front;
    }

    int lastNumber() {
        return lastNumber;
    }

    void continueAfter(int number) {
        lastNumber = number;
    }

    Generation current() {
        return current;
    }

    /**
     * The generation whose workers should run on standby. If it needs a new front, they start only once the restart has
     * a plan.
     */
    @Nullable
    Generation candidate() {
        return standby == null || standby.hasPlan() ? candidate : null;
    }

    /** Whether a request waits for something that the supervisor has to poll for. */
    boolean needsPolling() {
        return (standby != null && standby.isTakingOver())
                || retiring.stream().anyMatch(old -> !hasWorkers(old.generation()));
    }

    boolean isIdle() {
        return candidate == null && asked.isEmpty() && retiring.isEmpty();
    }

    /**
     * Queues a request. A reload that is under way may have copied the files before the operator's last change, so a
     * new request waits for a reload of its own. Equal requests that wait together share one.
     */
    CompletableFuture<String> request(ControlRequest reloadOrRestart) {
        return asked.computeIfAbsent(reloadOrRestart, key -> new CompletableFuture<>());
    }

    /** Notices the end of a restart, either way. It must see each status before the pools do. */
    void watchStandby(Optional<FrontStatus> status, long nowNs) {
        StandbyFront next = standby;
        if (next == null) {
            return;
        }
        if (front.hasHandedOver()
                || status.filter(serving -> serving.front().pid() == next.child.pid())
                        .isPresent()) {
            ChildProcess old = front.replaceBy(next.child, nowNs);
            standby = null;
            succeed(
                    Objects.requireNonNull(candidate),
                    () -> old.hasEnded() || System.nanoTime() - nowNs > OLD_FRONT_NS);
        } else {
            next.failure(nowNs).ifPresent(this::fail);
        }
    }

    void advance(FrontStatus status, long nowNs) {
        if (candidate == null && !asked.isEmpty()) {
            ControlRequest request = asked.keySet().iterator().next();
            candidateReply = Objects.requireNonNull(asked.remove(request));
            begin(request, status.front().connections());
        }
        Generation next = candidate;
        if (next != null && standby != null) {
            advanceRestart(next, standby, status, nowNs);
        } else if (next != null && (promoting || canSwitchTo(next))) {
            promoting = true;
            if (context.front().promote(next, keptPools(next))) {
                succeed(next, () -> true);
            }
        }
        if (context.front().revoke(unsentRevocations)) {
            retiring.removeIf(old -> finishIfGone(old, status));
        }
    }

    /** A worker of the candidate has been lost. */
    void onCandidateLoss(Failure cause) {
        if (standby == null || !standby.isTakingOver()) {
            fail(cause);
        }
    }

    /** Drops the candidate, if there is one. */
    void fail(Failure cause) {
        Generation dropped = candidate;
        if (dropped != null && promoting) {
            succeed(dropped, () -> true);
        } else if (dropped != null) {
            CompletableFuture<String> reply = candidateReply;
            Failure failure = announceFailure(cause);
            StandbyFront unused = standby;
            dismissCandidate(ChildProcess.DUMP_TIME);
            retiring.add(new RetiringGeneration(
                    dropped, new ArrayDeque<>(), () -> unused == null || unused.child.hasEnded(), () -> {
                        if (unused != null && standby == null) {
                            context.front().tell(new ControlRequest.RetainLanes());
                        }
                        reply.completeExceptionally(failure);
                    }));
        }
    }

    /**
     * Drops the candidate and stops its front. A front that is taking over may have players by now, so it gets {@code
     * grace} for a clean stop.
     */
    void dismissCandidate(Duration grace) {
        if (standby != null) {
            standby.dismiss(grace, System.nanoTime());
            front.addLeaving(standby.child);
            pools.forEach(pool -> pool.removeUnlessIn(current));
        }
        standby = null;
        candidate = null;
    }

    Optional<ColdRestart> takeColdRestart() {
        Optional<ColdRestart> due = Optional.ofNullable(coldRestart);
        coldRestart = null;
        return due;
    }

    /** Makes a generation the one to start, while no process runs. */
    void startOverFrom(Generation generation) {
        addPoolsOf(generation);
        current = generation;
        pools.forEach(pool -> pool.switchTo(generation));
    }

    private void begin(ControlRequest request, int connections) {
        Generation next = null;
        restarts = request instanceof ControlRequest.Restart;
        losses = "";
        try {
            if (request instanceof ControlRequest.Restart restart) {
                mayDisconnect = restart.disconnects();
                next = current.successor(
                        ++lastNumber, source, context.state(), Path.of(restart.command()), restart.variables());
            } else {
                mayDisconnect = ((ControlRequest.Reload) request).disconnects();
                next = current.successor(++lastNumber, source, context.state());
            }
            boolean upgrades = !next.binaries().isSameAs(current.binaries());
            Optional<String> change = upgrades ? Optional.of("the installation") : current.frontChangeIn(next);
            if (upgrades) {
                SupervisorUpgrade.prepare();
            }
            restarts |= change.isPresent();
            if (restarts) {
                standby = new StandbyFront(context, current, next, connections);
            }
            candidate = next;
            for (SupervisedPool pool : pools) {
                pool.decideIfKeptFor(next);
            }
            context.front()
                    .announce(
                            Topic.RELOAD,
                            Level.INFO,
                            (restarts ? "Restarting" : "Reloading")
                                    + change.map(" for a change to "::concat).orElse("") + ": starting generation "
                                    + lastNumber + ".");
        } catch (Failure e) {
            if (next != null) {
                Snapshot.delete(next.snapshot().directory());
            }
            candidateReply.completeExceptionally(announceFailure(e));
        }
    }

    private void advanceRestart(Generation next, StandbyFront successor, FrontStatus status, long nowNs) {
        RestartPlan plan = successor.isTakingOver() ? null : successor.plan().orElse(null);
        if (plan == null) {
            return;
        }
        Optional<String> lost = plan.losses(status);
        if (!mayDisconnect && (lost.isPresent() || plan.changesStore())) {
            fail(Failure.runtime(
                    lost.map(players -> "It would disconnect " + players + ". ").orElse("")
                            + (plan.changesStore()
                                    ? "Scores, bans and all other data would stay behind in the old store; 'nexq backup' and 'nexq restore' move them. "
                                    : "")
                            + "To go on, add --yes."));
            return;
        }
        losses = lost.map(players -> " It disconnected " + players + ".").orElse("");
        addPoolsOf(next);
        successor.status().ifPresent(own -> pools.forEach(pool -> pool.update(own)));
        if (!canSwitchTo(next)) {
            return;
        }
        if (plan.obstacle() == null) {
            successor.takeOver(plan, keptPools(next), nowNs);
        } else {
            coldRestart = new ColdRestart(next, candidateReply, successMessage(next));
            dismissCandidate(ChildProcess.DUMP_TIME);
        }
    }

    private void addPoolsOf(Generation generation) {
        for (String name : generation.config().pools().keySet()) {
            if (pools.stream().noneMatch(pool -> pool.name().equals(name) && !pool.isRemoved())) {
                pools.add(new SupervisedPool(name, context, generation));
            }
        }
    }

    private List<String> keptPools(Generation next) {
        return pools.stream()
                .filter(pool -> pool.isKeptFor(next))
                .map(SupervisedPool::name)
                .toList();
    }

    private boolean canSwitchTo(Generation next) {
        return pools.stream().allMatch(pool -> pool.canSwitchTo(next));
    }

    private String successMessage(Generation next) {
        return (restarts ? "Restarted" : "Reloaded") + ": generation " + next.number() + " is serving." + losses;
    }

    private void succeed(Generation next, BooleanSupplier frontHasGone) {
        String message = successMessage(next);
        context.front().announce(Topic.RELOAD, Level.INFO, message);
        CompletableFuture<String> reply = candidateReply;
        unsentRevocations.addAll(next.revocations());
        retiring.add(new RetiringGeneration(
                current, new ArrayDeque<>(next.revocations()), frontHasGone, () -> reply.complete(message)));
        applyLogSettings(current.config(), next.config());
        current.markReplaced();
        current = next;
        candidate = null;
        promoting = false;
        pools.forEach(pool -> pool.switchTo(next));
    }

    /** Gives the supervisor's own log a successor's settings. */
    static void applyLogSettings(Config before, Config after) {
        try {
            if (!before.log().equals(after.log())) {
                Logging.setup("supervisor", after);
                Logging.openFile(after, false);
            }
        } catch (Failure e) {
            LoggerFactory.getLogger(Supervisor.class).error("{}", e.sentence());
        }
    }

    private Failure announceFailure(Failure cause) {
        String message = (restarts
                        ? "The restart failed, and the old processes keep serving: "
                        : "The reload failed, and the old workers keep serving: ")
                + cause.sentence();
        context.front().announce(Topic.RELOAD, Level.ERROR, message);
        return Failure.runtime(message);
    }

    private boolean hasWorkers(Generation generation) {
        return pools.stream().anyMatch(pool -> pool.has(worker -> worker.generation == generation));
    }

    private boolean finishIfGone(RetiringGeneration old, FrontStatus status) {
        Generation leaving = old.generation();
        // Only the front knows of the workers that were started by hand.
        if (hasWorkers(leaving)
                || !old.frontHasGone().getAsBoolean()
                || status.workers().stream().anyMatch(worker -> worker.generation() == leaving.number())
                || !context.front().revoke(old.revocations())) {
            return false;
        }
        Snapshot.delete(leaving.snapshot().directory());
        old.reply().run();
        return true;
    }
}
