package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.FrontConfig;
import org.nexq.internal.launcher.process.Supervised;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.FrontStatus.Note.Topic;
import org.slf4j.event.Level;

/** Keeps one front running, from the snapshot of the serving generation. */
final class SupervisedFront {
    private static final long FIRST_HEAP_KIB = 24 << 10;
    private static final long HEAP_KIB_PER_CONNECTION = 3;

    private final SupervisorContext context;
    private final Supplier<Generation> serving;
    private final Backoff backoff = new Backoff();
    /** Fronts that have handed over, or that never came to serve. */
    private final List<ChildProcess> leaving = new ArrayList<>();

    private @Nullable ChildProcess child;
    private int missedPolls;
    private long answeredNs;

    SupervisedFront(SupervisorContext context, Supplier<Generation> serving) {
        this.context = context;
        this.serving = serving;
    }

    /**
     * The longest that a clean stop can take: the front's waits for calls, acks, close events and the workers' exit.
     */
    Duration longestStop() {
        return config().workers()
                .callTimeout()
                .plus(config().shutdownTimeout().multipliedBy(2))
                .plusSeconds(13);
    }

    private Config config() {
        return serving.get().config();
    }

    boolean isRunning() {
        return child != null;
    }

    /** Whether the front has said that another serves in its place. */
    boolean hasHandedOver() {
        return child != null && child.hasLeft();
    }

    /** The old front ends by itself, once its file transfers have. */
    ChildProcess replaceBy(ChildProcess successor, long nowNs) {
        ChildProcess old = Objects.requireNonNull(child);
        leaving.add(old);
        child = successor;
        answeredNs = nowNs;
        missedPolls = 0;
        return old;
    }

    InheritedProcess.Pipes passOn() throws IOException {
        return SupervisorUpgrade.pipesTo(Objects.requireNonNull(child).pid());
    }

    List<InheritedProcess.Pipes> passOnLeaving() {
        List<InheritedProcess.Pipes> passed = new ArrayList<>();
        for (ChildProcess old : leaving) {
            try {
                passed.add(SupervisorUpgrade.pipesTo(old.pid()));
            } catch (IOException e) {
                // It has just ended.
            }
        }
        return passed;
    }

    void inherit(SupervisorUpgrade passed) throws IOException {
        child = ChildProcess.inherit(passed.front(), "front", context.wake());
        for (InheritedProcess.Pipes old : passed.leavingFronts()) {
            leaving.add(ChildProcess.inherit(old, "front", context.wake()));
        }
        answeredNs = System.nanoTime();
    }

    void addLeaving(ChildProcess standby) {
        leaving.add(standby);
    }

    boolean hasProcesses() {
        return child != null || !leaving.isEmpty();
    }

    /** Returns why the front has ended, once for each time that it has. */
    Optional<Failure> reap(long nowNs) {
        leaving.forEach(old -> old.killIfOverdue(nowNs));
        leaving.removeIf(ChildProcess::hasEnded);
        ChildProcess front = child;
        if (front == null) {
            return Optional.empty();
        }
        front.killIfOverdue(nowNs);
        if (!front.hasEnded()) {
            return Optional.empty();
        }
        child = null;
        context.front().disconnect();
        if (front.hasOpened()) {
            backoff.crashed(nowNs);
        } else {
            backoff.failedToStart(nowNs);
        }
        return Optional.of(front.failure("The front"));
    }

    void startIfMissing(long nowNs) {
        if (child == null && backoff.mayStart(nowNs)) {
            child = start(context, serving.get(), 0, 0);
            answeredNs = nowNs;
            missedPolls = 0;
        }
    }

    /**
     * Starts a front. Its heap begins with room for the connections that it will take over, since each step of growth
     * costs a full collection.
     */
    static ChildProcess start(SupervisorContext context, Generation generation, int standbyFor, int connections) {
        FrontConfig jvm = generation.config().front();
        List<String> options = new ArrayList<>(jvm.jvmOptions());
        if (connections > 0) {
            options.add(
                    0,
                    "-Xms" + Math.min(jvm.heap() >> 10, FIRST_HEAP_KIB + HEAP_KIB_PER_CONNECTION * connections) + "k");
        }
        return ChildProcess.start(
                generation,
                Supervised.frontArguments(context.state(), generation.snapshot(), standbyFor),
                jvm.heap(),
                options,
                context.wake());
    }

    /** Asks for the front's status, and gives up on a front that is out of memory or has long been silent. */
    Optional<FrontStatus> poll(long nowNs) {
        ChildProcess front = child;
        if (front == null || front.isRetired()) {
            return Optional.empty();
        }
        if (front.ranOutOfMemory()) {
            context.front().announce(Topic.RESTART, Level.ERROR, "The front ran out of memory; see front.heap.");
            front.expectEnd(ChildProcess.DUMP_TIME, nowNs);
            return Optional.empty();
        }
        Optional<FrontStatus> status = front.hasOpened() ? context.front().status() : Optional.empty();
        if (status.isPresent() || !front.hasOpened()) {
            answeredNs = nowNs;
            missedPolls = 0;
        }
        if (status.isEmpty() && hasBeenSilentTooLong(front, nowNs)) {
            context.front().announce(Topic.RESTART, Level.ERROR, "The front does not answer; killing it.");
            front.dumpThreadsAndKill(nowNs);
        }
        return status;
    }

    void stop(Duration grace, long nowNs) {
        leaving.forEach(old -> old.stop(grace, nowNs));
        if (child != null) {
            child.stop(grace, nowNs);
        }
    }

    /**
     * A restart disconnects every player, so it waits until they would have timed out anyway. It also needs several
     * failed polls, because the whole server may just have been suspended.
     */
    private boolean hasBeenSilentTooLong(ChildProcess front, long nowNs) {
        if (!front.hasOpened()) {
            return front.age(nowNs).compareTo(config().workers().startTimeout()) > 0;
        }
        return ++missedPolls > 3
                && nowNs - answeredNs
                        > config().hosted().stream()
                                .mapToLong(game -> game.prudp().closeAfter().toNanos())
                                .max()
                                .orElseThrow();
    }
}
