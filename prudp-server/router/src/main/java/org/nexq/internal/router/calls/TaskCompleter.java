package org.nexq.internal.router.calls;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.router.sessions.EffectApplier;
import org.nexq.internal.router.sessions.PushCost;
import org.nexq.internal.status.Metric;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;

/** Ends tasks: with their result, with an error, or, after an unconfirmed commit, with what the store says. */
public final class TaskCompleter {
    private static final long RETRY_NS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long GIVE_UP_NS = TimeUnit.HOURS.toNanos(1);

    private final Logger log;
    private final TaskScheduler scheduler;
    private final Responder responder;
    private final EventScheduler events;
    private final FairShares shares;
    private final EffectApplier effects;
    private final PushCost pushCost;
    private final long callTimeoutNs;
    private final List<RecoveryTask> recoveries = new ArrayList<>();
    private long foundCommitted;
    private long foundRolledBack;
    private long unknown;

    TaskCompleter(
            GameConfig game,
            TaskScheduler scheduler,
            Responder responder,
            EventScheduler events,
            FairShares shares,
            EffectApplier effects,
            PushCost pushCost,
            Duration callTimeout) {
        log = game.logger(TaskCompleter.class.getName());
        this.scheduler = scheduler;
        this.responder = responder;
        this.events = events;
        this.shares = shares;
        this.effects = effects;
        this.pushCost = pushCost;
        callTimeoutNs = callTimeout.toNanos();
    }

    /** Counts a result for its method, pool and worker, and charges its account for the time in the store. */
    public void count(WorkerTask task, ResultEnvelope result, CallStats ofWorker, long nowNs) {
        TaskTarget target = task.target();
        long heldNs = nowNs - task.dispatchedNs();
        target.pool().busyThreadNs += task.demand() == ThreadDemand.NO_THREAD ? 0 : heldNs;
        if (task instanceof CallTask call) {
            boolean failed = result.failed() || call.answered;
            if (result.cause().startsWith(ResultEnvelope.UNDECODABLE)) {
                call.requester().onUndecodable(call, result.cause());
            }
            long delayNs = call.dispatchedNs() - call.readyNs + result.laneDelayNs();
            call.stats().ran(heldNs - result.laneDelayNs());
            ofWorker.add(failed, delayNs, nowNs - call.receivedNs);
            target.pool().stats.add(failed, delayNs, nowNs - call.receivedNs);
        }
        target.profile().succeeded |= !result.failed();
        target.profile().usesStore |= result.storeNs() > 0;
        if (result.storeNs() > 0 && task.share != null) {
            shares.chargeStore(task.share, result.storeNs(), nowNs);
        }
    }

    /** Answers a call whose handler still runs. The task stays open until that has ended. */
    public void timeOut(CallTask call, long nowNs) {
        responder.fail(call, ResultCode.CORE_TIMEOUT, nowNs);
    }

    /** Ends a task whose deadline passed before its worker started it. */
    public void expire(WorkerTask task, long nowNs) {
        if (task instanceof CallTask call) {
            responder.failUnrun(call, ResultCode.CORE_TIMEOUT, true, "its worker did not start it in time", nowNs);
        }
        fail(task, ResultCode.CORE_TIMEOUT, nowNs);
    }

    /** Takes back a task that its worker never started. */
    public void requeue(WorkerTask task) {
        scheduler.putFirst(task);
    }

    public void succeed(WorkerTask task, ResultEnvelope result, long nowNs) {
        if (task instanceof RecoveryTask recovery) {
            onRecovered(recovery, result, nowNs);
        } else if (task instanceof EventTask event) {
            effects.applyWrites(result.effects());
            events.ended(event, nowNs);
            send(task, result.effects(), nowNs);
        } else if (task instanceof OperationTask operation) {
            effects.applyWrites(result.effects());
            send(task, result.effects(), nowNs);
            operation.succeed(result);
        } else if (task instanceof CallTask call && !call.answered) {
            // One that has been answered was cancelled at its deadline, and its caller knows that it had no effect.
            effects.applyWrites(result.effects());
            responder.succeed(call, result.array(), result.bodyOffset(), result.bodyLength(), nowNs);
            send(task, result.effects(), nowNs);
        }
        scheduler.release(task);
    }

    public void fail(WorkerTask task, ResultCode error, long nowNs) {
        if (task instanceof CallTask call) {
            responder.fail(call, error, nowNs);
        } else if (task instanceof EventTask event) {
            events.failed(event, error, nowNs);
        } else if (task instanceof OperationTask operation) {
            operation.fail(error);
        } else if (task instanceof RecoveryTask recovery) {
            recovery.retryAtNs = nowNs + RETRY_NS;
        }
        scheduler.release(task);
    }

    /** Applies effects that belong to no task. */
    public void apply(List<Effect> outbox) {
        effects.applyWrites(outbox);
        effects.applyRest(outbox, 0);
        postAnnounced(outbox, null, null);
    }

    /** Has a worker find out whether a commit held. If it did not, the task fails with this error. */
    public void recover(
            WorkerPool pool,
            Runnable releaseSlot,
            CommitId commit,
            @Nullable WorkerTask task,
            ResultCode error,
            long nowNs) {
        RecoveryTask recovery = new RecoveryTask(pool, releaseSlot, commit, task, error, nowNs);
        recoveries.add(recovery);
        scheduler.addAhead(recovery, nowNs);
    }

    boolean recovering() {
        return !recoveries.isEmpty();
    }

    /**
     * Retries the checks that found the store unavailable. A call waits for its check for one call timeout. After that
     * the check goes on for up to an hour, for the sake of the call's effects.
     */
    void inspect(long nowNs) {
        for (int i = recoveries.size() - 1; i >= 0; i--) {
            RecoveryTask recovery = recoveries.get(i);
            WorkerTask task = recovery.unconfirmed;
            // Clean-up is tried again after a failure, so it must know first that it did not commit.
            boolean mustKnow = task instanceof EventTask event && event.event.cleansUp();
            if (task != null && !mustKnow && nowNs - recovery.sinceNs >= callTimeoutNs) {
                log.warn("Whether {} has committed is not known, since the store is out of reach.", task.name());
                unknown++;
                recovery.unconfirmed = null;
                fail(task, ResultCode.CORE_UNKNOWN, nowNs);
            }
            if (nowNs >= recovery.retryAtNs) {
                recovery.retryAtNs = Long.MAX_VALUE;
                if (recovery.unconfirmed == null && nowNs - recovery.sinceNs >= GIVE_UP_NS) {
                    forget(recovery);
                } else {
                    scheduler.addAhead(recovery, nowNs);
                }
            }
        }
    }

    void report(List<Metric> metrics) {
        String name = "nexq_unconfirmed_commits_total";
        String help = "Commits that their worker did not confirm, by what the store then said.";
        metrics.add(Metric.counter(name, help, foundCommitted).with("outcome", "committed"));
        metrics.add(Metric.counter(name, help, foundRolledBack).with("outcome", "rolled_back"));
        metrics.add(Metric.counter(name, help, unknown).with("outcome", "unknown"));
    }

    private void onRecovered(RecoveryTask recovery, ResultEnvelope answer, long nowNs) {
        forget(recovery);
        WorkerTask task = recovery.unconfirmed;
        if (answer.bodyLength() == 0) {
            foundRolledBack++;
            if (task != null) {
                fail(task, recovery.error, nowNs);
            }
            return;
        }
        foundCommitted++;
        EnvelopeReader in = new EnvelopeReader().wrap(answer.array(), answer.bodyOffset(), answer.bodyLength());
        in.value(EnvelopeKind.class);
        ResultEnvelope stored = new ResultEnvelope().read(in);
        if (task != null) {
            succeed(task, stored, nowNs);
        } else {
            apply(stored.effects());
        }
    }

    private void forget(RecoveryTask recovery) {
        recoveries.remove(recovery);
        recovery.releaseSlot.run();
    }

    /** Applies the effects of a task that follow its reply, and charges its account for the pushes. */
    public void send(WorkerTask task, List<Effect> outbox, long nowNs) {
        AccountShare share = task.share;
        if (share != null && !outbox.isEmpty()) {
            OptionalLong packets = pushCost.of(outbox, share.key.pid());
            if (packets.isPresent()) {
                task.target().profile().pushesToOthers = true;
                shares.chargePushes(share, packets.getAsLong(), nowNs);
            }
        }
        effects.applyRest(outbox, share == null ? 0 : share.key.pid());
        postAnnounced(outbox, task.queue, share);
    }

    /**
     * The listeners run before the next call of the player who caused the event, so nobody can cause more than they can
     * handle.
     */
    private void postAnnounced(List<Effect> outbox, @Nullable CallQueue queue, @Nullable AccountShare share) {
        for (int i = 0; i < outbox.size(); i++) {
            if (outbox.get(i) instanceof Effect.Announce announce) {
                events.post(announce.event(), null, queue, share);
            }
        }
    }
}
