package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.config.WorkersConfig;
import org.nexq.internal.launcher.process.Supervised;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.FrontStatus.Note.Topic;
import org.slf4j.event.Level;

/** The workers that the supervisor keeps for one pool. Those started by hand come on top, and are not among them. */
final class SupervisedPool {
    /** A worker that ended, or was given up on, without having been told to go. */
    record Loss(Generation generation, boolean failedToStart, Failure cause) {}

    private final String name;
    private final SupervisorContext context;
    private final List<SupervisedWorker> workers = new ArrayList<>();
    private final LoadMeter meter;
    private Generation current;
    private Backoff backoff = new Backoff();
    private Autoscaler autoscaler;
    private int size;
    private boolean fixed;

    /** The candidate whose reload leaves its worker running, if any. */
    private @Nullable Generation keptFor;

    /** Whether the serving config lacks this pool. The supervisor forgets it once its workers have exited. */
    private boolean removed;

    /** The newest generation of which a worker has registered, and so has loaded this pool's plugins. */
    private int lastBootedNumber;

    SupervisedPool(String name, SupervisorContext context, Generation first) {
        this.name = name;
        this.context = context;
        meter = new LoadMeter(name);
        current = first;
        autoscaler = autoscalerFor(first, name);
        size = first.pool(name).min();
    }

    String name() {
        return name;
    }

    int size() {
        return size;
    }

    /** Fixes the size, or with null hands it back to the autoscaler. */
    void scale(@Nullable Integer to) {
        fixed = to != null;
        autoscaler.reset();
        resize(to != null ? to : withinBounds(), fixed ? "fixed by an operator" : "handed back to the autoscaler");
    }

    /** Makes a promoted generation the one that serves. */
    void switchTo(Generation generation) {
        removeUnlessIn(generation);
        if (removed) {
            return;
        }
        if (isKeptFor(generation)) {
            staying(current).stream()
                    .filter(SupervisedWorker::isReady)
                    .forEach(worker -> worker.generation = generation);
        }
        current = generation;
        backoff = new Backoff();
        autoscaler = autoscalerFor(generation, name);
        if (!fixed && size != withinBounds()) {
            resize(withinBounds(), "its bounds have changed");
        }
    }

    /** Marks the pool as removed unless this generation has it. */
    void removeUnlessIn(Generation generation) {
        removed |= !isIn(generation);
    }

    /**
     * Decides whether a reload to this candidate keeps the pool's worker, and with it a script's state in memory. It
     * does unless the script or NexQ has changed.
     */
    void decideIfKeptFor(Generation candidate) {
        keptFor = current.binaries().isSameAs(candidate.binaries()) && current.hasSameScriptAs(candidate, name)
                ? candidate
                : null;
    }

    boolean isKeptFor(Generation candidate) {
        return keptFor == candidate;
    }

    boolean isRemoved() {
        return removed;
    }

    /** Reads the status of a front that may have some of its workers. */
    void update(FrontStatus front) {
        for (SupervisedWorker worker : workers) {
            worker.update(front);
            if (worker.hasRegistered()) {
                lastBootedNumber = Math.max(lastBootedNumber, worker.generation.number());
            }
        }
    }

    /** Reads the front's status: which workers have failed, which are due for recycling, and how busy the pool is. */
    void observe(FrontStatus front, boolean mayResize, long nowNs) {
        update(front);
        for (SupervisedWorker worker : workers) {
            replaceIfFailed(worker, nowNs);
            if (worker.isDraining() && worker.generation == current && !removed && !worker.child.isRetired()) {
                announce(Level.INFO, worker, "is leaving; replacing it.");
                worker.retire(nowNs);
            }
        }
        if (mayResize && !removed && isSettled()) {
            recycleOne();
            if (!fixed && current.pool(name).min() < current.pool(name).max()) {
                meter.measure(front, nowNs)
                        .flatMap(load -> autoscaler.observe(size, load, nowNs))
                        .ifPresent(decision -> resize(decision.size(), decision.reason()));
            }
        } else {
            meter.reset();
        }
    }

    /** Forgets the workers that have ended, kills those that are overdue, and returns the unexpected losses. */
    List<Loss> reap(long nowNs) {
        List<Loss> losses = new ArrayList<>();
        for (SupervisedWorker worker : List.copyOf(workers)) {
            ChildProcess child = worker.child;
            replaceIfFailed(worker, nowNs);
            child.killIfOverdue(nowNs);
            if (child.hasEnded()) {
                workers.remove(worker);
                if (child.isRetired()) {
                    continue;
                }
                if (child.hasLeft() && worker.hasRegistered() && worker.generation == current) {
                    // Somebody else told it to stop, and it drained between two polls of the front.
                    announce(Level.INFO, worker, "has left; replacing it.");
                } else {
                    Failure cause = child.failure(describe(worker));
                    losses.add(new Loss(worker.generation, !worker.hasRegistered() && child.failedToStart(), cause));
                }
            } else if (!child.isRetired() && !worker.hasRegistered()) {
                giveUpOnStart(worker, nowNs).ifPresent(cause -> losses.add(new Loss(worker.generation, true, cause)));
            }
        }
        return losses;
    }

    /** Paces the replacement of a lost worker of the serving generation, and says so. */
    void onWorkerLost(Loss loss, long nowNs) {
        Duration wait = loss.failedToStart() ? backoff.failedToStart(nowNs) : backoff.crashed(nowNs);
        String what = loss.failedToStart() ? "A worker of pool " + name + " failed to start: " : "";
        String when = wait.isZero() ? "now." : "in " + wait.toMillis() + " ms (backing off).";
        context.front().announce(Topic.RESTART, Level.ERROR, what + loss.cause().sentence() + " Replacing it " + when);
    }

    /** Starts and dismisses workers until the serving generation, and a candidate on standby, have the pool's size. */
    void converge(@Nullable Generation candidate, long nowNs) {
        for (SupervisedWorker worker : workers) {
            boolean superseded = removed || (worker.generation != current && worker.generation != candidate);
            if (superseded || (worker.isRecycling() && hasRegistered(current))) {
                worker.retire(nowNs);
            }
        }
        if (removed) {
            return;
        }
        converge(current, size, backoff.mayStart(nowNs), current == candidate, nowNs);
        if (candidate != null && isIn(candidate) && !isKeptFor(candidate)) {
            // A pool that is scaled to 0 tries the new plugins on one worker, or they would fail only when it grows.
            converge(candidate, hasBooted(candidate) ? size : Math.max(1, size), true, true, nowNs);
        }
    }

    /** Gives every worker until {@code grace} has passed. The front tells the registered ones when to exit. */
    void abandon(Duration grace, boolean tellAll, long nowNs) {
        for (SupervisedWorker worker : workers) {
            if (tellAll || !worker.hasRegistered()) {
                worker.child.stop(grace, nowNs);
            } else {
                worker.child.expectEnd(grace, nowNs);
            }
        }
    }

    /**
     * Whether a candidate can take over. A worker that only tried its plugins must have gone, or it would get calls.
     */
    boolean canSwitchTo(Generation candidate) {
        if (removed || !isIn(candidate) || isKeptFor(candidate)) {
            return true;
        }
        return size > 0
                ? hasRegistered(candidate)
                : hasBooted(candidate) && !has(worker -> worker.generation == candidate);
    }

    /** Whether the serving generation has the pool's size in ready workers. */
    boolean isReady() {
        return staying(current).stream().filter(SupervisedWorker::isReady).count() >= size;
    }

    /** Whether it is ready, and every other worker has gone. */
    boolean isSettled() {
        return isReady() && workers.size() == size;
    }

    boolean isEmpty() {
        return workers.isEmpty();
    }

    boolean has(Predicate<SupervisedWorker> test) {
        return workers.stream().anyMatch(test);
    }

    /** Describes the pool for the upgraded supervisor. The pool must be {@linkplain #isSettled settled}. */
    SupervisorUpgrade.Pool passOn() throws IOException {
        List<InheritedProcess.Pipes> children = new ArrayList<>();
        for (SupervisedWorker worker : workers) {
            children.add(SupervisorUpgrade.pipesTo(worker.child.pid()));
        }
        return new SupervisorUpgrade.Pool(name, size, fixed, children);
    }

    void inherit(SupervisorUpgrade.Pool passed) throws IOException {
        size = passed.size();
        fixed = passed.fixed();
        for (InheritedProcess.Pipes pipes : passed.workers()) {
            workers.add(new SupervisedWorker(ChildProcess.inherit(pipes, "worker", context.wake()), current));
        }
    }

    SupervisorStatus.Pool supervisorStatus() {
        List<SupervisorStatus.Worker> starting = workers.stream()
                .filter(worker -> !worker.hasRegistered() && !worker.child.isRetired())
                .map(worker -> new SupervisorStatus.Worker(worker.child.pid(), worker.generation.number()))
                .toList();
        PoolConfig bounds = current.pool(name);
        return new SupervisorStatus.Pool(name, size, bounds.min(), bounds.max(), fixed, starting);
    }

    private void converge(Generation generation, int wanted, boolean mayStart, boolean standby, long nowNs) {
        List<SupervisedWorker> staying = staying(generation);
        staying.stream()
                .sorted(Comparator.comparingInt(SupervisedWorker::inFlight))
                .limit(Math.max(0, staying.size() - wanted))
                .forEach(worker -> worker.retire(nowNs));
        for (int count = staying.size(); mayStart && count < wanted; count++) {
            WorkersConfig jvm = generation.config().workers();
            List<String> arguments = Supervised.workerArguments(
                    context.state(), generation.snapshot(), name, generation.number(), standby);
            workers.add(new SupervisedWorker(
                    ChildProcess.start(generation, arguments, jvm.heap(), jvm.jvmOptions(), context.wake()),
                    generation));
        }
    }

    /** Whether a generation has the pool's size in workers that the front knows. */
    private boolean hasRegistered(Generation generation) {
        return staying(generation).stream()
                        .filter(SupervisedWorker::hasRegistered)
                        .count()
                >= size;
    }

    private boolean isIn(Generation generation) {
        return generation.config().pools().containsKey(name);
    }

    private boolean hasBooted(Generation generation) {
        return generation.number() <= lastBootedNumber;
    }

    private List<SupervisedWorker> staying(Generation generation) {
        return workers.stream()
                .filter(worker -> worker.generation == generation && worker.isStaying())
                .toList();
    }

    private void replaceIfFailed(SupervisedWorker worker, long nowNs) {
        if (worker.hasRegistered()) {
            worker.replaceIfFailed(nowNs).ifPresent(problem -> {
                backoff.crashed(nowNs);
                announce(Level.ERROR, worker, problem + "; replacing it.");
            });
        }
    }

    private Optional<Failure> giveUpOnStart(SupervisedWorker worker, long nowNs) {
        if (worker.child.ranOutOfMemory()) {
            worker.child.expectEnd(ChildProcess.DUMP_TIME, nowNs);
            return Optional.of(Failure.runtime(describe(worker) + " ran out of memory (see workers.heap)."));
        } else if (worker.isLate(nowNs)) {
            worker.child.dumpThreadsAndKill(nowNs);
            return Optional.of(Failure.runtime(describe(worker) + " was not ready within workers.start-timeout."));
        }
        return Optional.empty();
    }

    /** Recycles one worker at a time, since workers that started together reach their limits together. */
    private void recycleOne() {
        for (SupervisedWorker worker : workers) {
            Optional<String> recycleReason = worker.recycleReason();
            if (recycleReason.isPresent()) {
                announce(Level.INFO, worker, recycleReason.get() + "; recycling it.");
                worker.startRecycling();
                return;
            }
        }
    }

    private void resize(int to, String reason) {
        String change =
                to == size ? "stays at " + size : (to > size ? "grows" : "shrinks") + " from " + size + " to " + to;
        context.front().announce(Topic.SCALING, Level.INFO, "Pool " + name + " " + change + ": " + reason + ".");
        size = to;
    }

    private int withinBounds() {
        PoolConfig bounds = current.pool(name);
        return Math.max(bounds.min(), Math.min(size, bounds.max()));
    }

    private void announce(Level level, SupervisedWorker worker, String message) {
        context.front().announce(Topic.RESTART, level, describe(worker) + " " + message);
    }

    private String describe(SupervisedWorker worker) {
        return "Worker " + worker.child.pid() + " of pool " + name;
    }

    private static Autoscaler autoscalerFor(Generation generation, String name) {
        PoolConfig bounds = generation.pool(name);
        WorkersConfig workers = generation.config().workers();
        return new Autoscaler(
                new Autoscaler.Policy(bounds.min(), bounds.max(), workers.scaleUpDelay(), workers.scaleDownAfter()));
    }
}
