package org.nexq.internal.router.workers;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.config.WorkersConfig;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.PoolMember;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.WorkerState;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the calls that are past their deadline, and the workers that hang, stall, freeze or have gone. */
final class Watchdog {
    private static final Logger LOG = LoggerFactory.getLogger(Watchdog.class);

    /** After this long without reading, a worker's unstarted calls go elsewhere. It is longer than a usual GC pause. */
    private static final long STALL_NS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long HUNG_AFTER_DEADLINE_NS = TimeUnit.SECONDS.toNanos(5);

    /** Time for the supervisor to take a thread dump. */
    private static final long FROZEN_GRACE_NS = TimeUnit.SECONDS.toNanos(3);

    /** The supervisor kills a hung worker 20 s after the deadline of any call that it then held. */
    private static final long STAND_IN_NS = TimeUnit.SECONDS.toNanos(15);

    private static final long EXIT_GRACE_NS = ToWorker.Exit.GRACE.toNanos();

    private final long callTimeoutNs;
    private final long freezeTimeoutNs;
    private final List<WorkerRegistry.Game> games;
    private final Map<String, Long> losses = new TreeMap<>(Map.of("crashed", 0L, "hung", 0L, "frozen", 0L));
    private long timeouts;
    private long aborted;

    Watchdog(WorkersConfig config, List<WorkerRegistry.Game> games) {
        callTimeoutNs = config.callTimeout().toNanos();
        freezeTimeoutNs = config.freezeTimeout().toNanos();
        this.games = games;
    }

    /** Checks one worker. While the disk is full, unread messages are not the worker's fault. */
    void inspect(WorkerHandle worker, boolean diskFull, boolean stopping, long nowNs) {
        int hung = worker.inFlight() == 0 ? 0 : enforceDeadlines(worker, diskFull, nowNs);
        checkProgress(worker, diskFull, nowNs);
        worker.standsIn = !stopping && mayStandIn(worker, nowNs);
        if (!worker.standsIn
                && worker.state.phase() == WorkerState.DRAINING
                && !worker.lost
                && !worker.toldToExit
                && worker.inFlight() == hung) {
            worker.toldToExit = true;
            worker.tell(new ToWorker.Exit(hung > 0));
            worker.killBy(nowNs + EXIT_GRACE_NS);
        }
        if (nowNs >= worker.killAtNs) {
            worker.killAtNs = WorkerHandle.NEVER;
            if (worker.process.kill()) {
                LOG.warn("Killed {}, which did not end by itself.", worker);
            }
            lose(worker, nowNs);
        }
    }

    /** Stops using a worker. Its handlers may run until its process ends, so their calls stay open until then. */
    void lose(WorkerHandle worker, long nowNs) {
        if (!worker.lost) {
            worker.lost = true;
            worker.killBy(nowNs + EXIT_GRACE_NS);
            worker.drain();
            worker.process.disconnect();
            takeBackUnstarted(worker);
        }
    }

    /** Ends the tasks that died with a worker, once the rest of its return queue has been read. */
    void onWorkerExit(WorkerHandle worker, long nowNs) {
        if (worker.state != WorkerState.DRAINING || !worker.toldToExit) {
            losses.merge(worker.state == WorkerState.DRAINING ? "crashed" : worker.state.toString(), 1L, Long::sum);
        }
        if (worker.inFlight() > 0) {
            LOG.warn("Lost {} with {} calls and events under way.", worker, worker.inFlight());
        }
        for (int slot = 0; slot < worker.registration.slots(); slot++) {
            WorkerTask task = worker.taskIn(slot);
            if (task == null) {
                continue;
            }
            aborted += task instanceof CallTask call && !call.isAnswered() ? 1 : 0;
            worker.failOrRecover(slot, ResultCode.CORE_OPERATION_ABORTED, nowNs);
        }
        for (CommitId commit : worker.ownCommits) {
            worker.recover(commit, null, ResultCode.CORE_OPERATION_ABORTED, nowNs);
        }
    }

    void report(List<Metric> metrics) {
        losses.forEach((reason, count) -> metrics.add(
                Metric.counter("nexq_worker_restarts_total", "Workers that were lost and had to be replaced.", count)
                        .with("reason", reason)));
        metrics.add(
                Metric.counter("nexq_timed_out_calls_total", "Calls and events that passed their deadline.", timeouts));
        metrics.add(Metric.counter("nexq_aborted_calls_total", "Calls whose worker died while they ran.", aborted));
    }

    /**
     * One game's hung handlers can cost a pool all its workers at once. The other games must not wait for the
     * replacements, so a hung worker goes on taking tasks for a while. That needs a supervisor, since nothing else
     * starts a replacement while the worker still runs.
     */
    private boolean mayStandIn(WorkerHandle worker, long nowNs) {
        return games.size() > 1
                && worker.state == WorkerState.HUNG
                && worker.hungSinceNs != WorkerHandle.NEVER
                && nowNs - worker.hungSinceNs < STAND_IN_NS
                && !worker.toldToExit
                && worker.registration.generation() > 0
                && !worker.pool.exclusive
                && !worker.pool.anyWorker(other -> other instanceof WorkerHandle handle && handle.active());
    }

    private Logger logOf(WorkerTask task) {
        return games.get(task.game()).config().logger(Watchdog.class.getName());
    }

    /** Returns how many handlers are hung. */
    private int enforceDeadlines(WorkerHandle worker, boolean diskFull, long nowNs) {
        int hung = 0;
        for (int slot = 0; slot < worker.registration.slots(); slot++) {
            WorkerTask task = worker.taskIn(slot);
            if (task == null || nowNs - task.dispatchedNs() < callTimeoutNs) {
                continue;
            }
            if (!worker.overdue.get(slot)) {
                timeOut(worker, slot, task, nowNs);
            } else if (!diskFull && nowNs - task.dispatchedNs() >= callTimeoutNs + HUNG_AFTER_DEADLINE_NS) {
                hung++;
                if (worker.state != WorkerState.HUNG && worker.state != WorkerState.FROZEN) {
                    logOf(task).warn("Replacing {}: {} ignores its deadline.", worker, task.name());
                    worker.hungSinceNs = worker.active() ? nowNs : WorkerHandle.NEVER;
                    worker.state = WorkerState.HUNG;
                }
            }
        }
        return hung;
    }

    private void timeOut(WorkerHandle worker, int slot, WorkerTask task, long nowNs) {
        timeouts++;
        logOf(task).warn("The deadline of {} has passed (workers.call-timeout).", task.name());
        if (worker.tryTakeBack(slot)) {
            worker.completerOf(task.game()).expire(task, nowNs);
            return;
        }
        worker.overdue.set(slot);
        // A call is cancelled, so that its client can be told that it had no effect. An event may still commit.
        boolean committing =
                task instanceof CallTask ? !worker.lane.tryCancel(slot, task.sequence()) : worker.isCommitting(slot);
        if (committing) {
            return;
        }
        worker.tell(new ToWorker.Interrupt(slot, task.sequence()));
        if (task instanceof CallTask call) {
            worker.completerOf(task.game()).timeOut(call, nowNs);
        }
    }

    private void checkProgress(WorkerHandle worker, boolean diskFull, long nowNs) {
        long unmovedNs = worker.lookAtProgress(nowNs, diskFull);
        worker.stalled = unmovedNs >= STALL_NS;
        if (worker.stalled && worker.pool.anyWorker(PoolMember::isResponsive)) {
            takeBackUnstarted(worker);
        }
        if (unmovedNs >= freezeTimeoutNs && !worker.lost && worker.state != WorkerState.FROZEN) {
            LOG.warn("Replacing {}: it has stopped reading its lane (workers.freeze-timeout).", worker);
            worker.state = WorkerState.FROZEN;
            worker.killBy(nowNs + FROZEN_GRACE_NS);
        }
    }

    private void takeBackUnstarted(WorkerHandle worker) {
        for (int slot = 0; slot < worker.registration.slots() && worker.inFlight() > 0; slot++) {
            WorkerTask task = worker.taskIn(slot);
            if (task != null && worker.tryTakeBack(slot)) {
                worker.completerOf(task.game()).requeue(task);
            }
        }
    }
}
