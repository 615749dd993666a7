package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.WorkersConfig;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;

/** A worker that the supervisor started, and what the front last said of it. */
final class SupervisedWorker {
    /** Beyond the last call's deadline, this covers a hung handler's grace and the plugins' stop hooks. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(20);

    final ChildProcess child;
    Generation generation;
    private FrontStatus.@Nullable Worker status;
    private boolean recycling;
    private boolean failed;

    SupervisedWorker(ChildProcess child, Generation generation) {
        this.child = child;
        this.generation = generation;
    }

    void update(FrontStatus front) {
        for (FrontStatus.Worker worker : front.workers()) {
            if (worker.pid() == child.pid()) {
                status = worker;
            }
        }
    }

    boolean hasRegistered() {
        return status != null;
    }

    boolean isAboutToRegister() {
        return status == null && child.hasOpened() && !child.isRetired();
    }

    boolean isReady() {
        return status != null && status.state() == WorkerState.READY;
    }

    boolean isDraining() {
        return status != null && status.state().phase() == WorkerState.DRAINING;
    }

    /** Whether it counts toward its pool's size. */
    boolean isStaying() {
        return !recycling && !child.isRetired();
    }

    /** Whether it serves only until its replacement has registered. */
    boolean isRecycling() {
        return recycling && !child.isRetired();
    }

    void startRecycling() {
        recycling = true;
    }

    int inFlight() {
        return status == null ? -1 : status.inFlight();
    }

    /** Tells it to finish its calls and leave. */
    void retire(long nowNs) {
        child.stop(hasRegistered() ? config().callTimeout().plus(TIME_TO_LEAVE) : ChildProcess.DUMP_TIME, nowNs);
    }

    /** Ends a worker that is hung, frozen or out of memory, and returns which of those it is, once. */
    Optional<String> replaceIfFailed(long nowNs) {
        WorkerState state = status == null ? WorkerState.STARTING : status.state();
        if (failed || (state != WorkerState.HUNG && state != WorkerState.FROZEN && !child.ranOutOfMemory())) {
            return Optional.empty();
        }
        failed = true;
        if (child.ranOutOfMemory()) {
            // The JVM is printing its threads already. The stop keeps new calls away meanwhile.
            child.stop(ChildProcess.DUMP_TIME, nowNs);
            return Optional.of("ran out of memory (see workers.heap)");
        } else if (state == WorkerState.FROZEN) {
            child.dumpThreadsAndKill(nowNs);
            return Optional.of("is frozen");
        }
        // The front drains it, and then has it print its threads and exit.
        child.expectEnd(config().callTimeout().plus(TIME_TO_LEAVE), nowNs);
        return Optional.of("has a hung handler");
    }

    boolean isLate(long nowNs) {
        return !hasRegistered() && child.age(nowNs).compareTo(config().startTimeout()) > 0;
    }

    /** Returns the limit that it has passed, if it is due to be recycled. */
    Optional<String> recycleReason() {
        long calls = status == null ? 0 : status.calls();
        if (config().recycleCalls() > 0 && calls >= config().recycleCalls()) {
            return Optional.of("has served " + calls + " calls");
        }
        // Without a call, a worker is as small as its replacement would be.
        long bytes = config().recycleMemory() > 0 && calls > 0 ? residentBytes() : 0;
        return bytes > config().recycleMemory() ? Optional.of("uses " + (bytes >> 20) + " MiB") : Optional.empty();
    }

    WorkersConfig config() {
        return generation.config().workers();
    }

    /** Leaves out mapped files, such as its lane, which a new worker would map as well. */
    private long residentBytes() {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/" + child.pid() + "/status"))) {
                if (line.startsWith("RssAnon:")) {
                    return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
                }
            }
        } catch (IOException e) {
            // Not Linux: the heap will have to do.
        }
        return status == null ? 0 : status.heapBytes();
    }
}
