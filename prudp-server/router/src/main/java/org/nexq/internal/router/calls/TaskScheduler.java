package org.nexq.internal.router.calls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.model.ResultCode;

/** A game's tasks that no worker holds yet, and the way that each takes to a worker. */
final class TaskScheduler {
    private static final int SPARE_CALLS = 4096;

    private final WaitingLimits limits;
    private final List<PoolQueue> pools;
    private final RouteTable routes;
    private final Responder responder;
    private final FairShares shares;

    /** Counts the calls that have no route yet, until every pool has said what it serves. */
    private final PoolQueue unrouted;

    private final ArrayDeque<WorkerTask> unroutedCalls = new ArrayDeque<>();
    private final ArrayDeque<AccountShare> resumable = new ArrayDeque<>();
    private final ArrayDeque<WorkerTask> heads = new ArrayDeque<>();
    private final ArrayDeque<CallTask> spare = new ArrayDeque<>();

    private final List<WorkerTask> restored = new ArrayList<>();
    private int openCalls;
    private boolean unsettled;

    TaskScheduler(
            WaitingLimits limits,
            List<PoolQueue> pools,
            PoolQueue unrouted,
            RouteTable routes,
            Responder responder,
            FairShares shares) {
        this.limits = limits;
        this.pools = pools;
        this.unrouted = unrouted;
        this.routes = routes;
        this.responder = responder;
        this.shares = shares;
    }

    /** Calls whose handlers have not ended, on a worker or not. */
    int openCalls() {
        return openCalls;
    }

    /** Whether {@link #dispatch} has seen every task that is first in its queue. */
    boolean settled() {
        return heads.isEmpty() && resumable.isEmpty() && !unsettled;
    }

    CallTask newCall() {
        CallTask call = spare.pollLast();
        return call != null ? call : new CallTask();
    }

    void submit(CallTask call, CallQueue queue, @Nullable Refusal refusal, long nowNs) {
        openCalls++;
        call.receivedNs = nowNs;
        route(call);
        Refusal verdict = refusal != null || queue.size() == 0 ? refusal : limits.behindOwn(call, queue);
        if (verdict != null) {
            refuse(call, verdict, nowNs);
        } else {
            call.share = queue.share;
            add(call, queue);
        }
    }

    void add(WorkerTask task, @Nullable CallQueue queue) {
        if (enqueue(task, queue)) {
            heads.add(task);
        }
    }

    /**
     * Takes in a task of the previous front. One that has a demand is on a worker, and any other starts its way anew.
     */
    void restore(WorkerTask task, @Nullable CallQueue queue) {
        openCalls += task instanceof CallTask ? 1 : 0;
        if (task.demand == null) {
            if (enqueue(task, queue)) {
                restored.add(task);
            }
            return;
        }
        enqueue(task, queue);
        task.target().profile().open++;
        if (task.holdsShare) {
            Objects.requireNonNull(task.share).running++;
        }
    }

    /** Starts the restored tasks on their way, with the time that they have waited already. */
    void resume(long nowNs) {
        // A running task may have waited for a group behind a holder that now queues anew.
        routes.groups().forEach(this::admitTo);
        restored.forEach(task -> admit(task, nowNs));
        restored.clear();
    }

    /** Says whether the task is the first of its queue. */
    private boolean enqueue(WorkerTask task, @Nullable CallQueue queue) {
        AccountShare share = task.share;
        if (share != null) {
            share.references++;
            share.openEvents += task instanceof EventTask ? 1 : 0;
        }
        if (queue == null || queue.add(task)) {
            return true;
        }
        limits.countBehindOwn(task, 1);
        return false;
    }

    boolean isCatchingUp() {
        return pools.stream().anyMatch(pool -> pool.catchingUp != null);
    }

    /** Takes in a task that no share pays for and that others wait on. */
    void addAhead(WorkerTask task, long nowNs) {
        task.readyNs = nowNs;
        classify(task);
        putFirst(task);
        unsettled = true;
    }

    /** Takes in a task that a worker never started, or that has just got its serial group. It has waited its turn. */
    void putFirst(WorkerTask task) {
        PoolQueue pool = task.target().queue();
        pool.setParked(task, true);
        pool.of(task.demand()).addFirst(task);
    }

    /** Keeps a pool's other tasks waiting until those of this queue have ended. */
    void catchUp(PoolQueue pool, CallQueue missed) {
        pool.catchingUp = missed;
        missed.whenEmpty(() -> {
            pool.catchingUp = null;
            for (WorkerTask task = pool.behindCatchUp.poll(); task != null; task = pool.behindCatchUp.poll()) {
                pool.setParked(task, false);
                heads.add(task);
            }
        });
    }

    /** Lets whatever waited behind a task go on. Its handler has ended, or will never run. */
    void release(WorkerTask task) {
        if (task instanceof CallTask call) {
            responder.end(call);
        }
        SerialGroup group = task.target == null ? null : task.target.group();
        if (group != null) {
            leaveGroup(group, task);
        }
        if (task.demand != null) {
            task.demand = null;
            task.target().profile().open--;
        }
        if (task.share != null) {
            leaveShare(task.share, task);
        }
        WorkerTask next = task.queue == null ? null : task.queue.advance();
        if (next != null) {
            limits.countBehindOwn(next, -1);
            heads.add(next);
        }
        if (task instanceof CallTask call) {
            openCalls--;
            call.clear();
            if (spare.size() < SPARE_CALLS) {
                spare.add(call);
            }
        }
    }

    void leaveGroup(SerialGroup group, WorkerTask task) {
        group.leave(task);
        admitTo(group);
    }

    /** A holder that still waits for a thread gives way, since the tasks that come back may hold all the threads. */
    void reenterGroup(SerialGroup group, WorkerTask task, boolean shared, long queryId) {
        group.reenter(task, queryId);
        task.sharesGroup = shared;
        List<WorkerTask> holders = group.holders();
        for (int i = holders.size() - 1; i >= 0; i--) {
            WorkerTask holder = holders.get(i);
            if (holder.parked && holder.target().queue().of(holder.demand()).remove(holder)) {
                group.leave(holder);
                group.waiting.addFirst(holder);
            }
        }
        admitTo(group);
    }

    private void admitTo(SerialGroup group) {
        for (WorkerTask holder = group.admit(); holder != null; holder = group.admit()) {
            putFirst(holder);
            unsettled = true;
        }
    }

    /** Gives the workers all that they have room for, oldest first. */
    void dispatch(long nowNs) {
        unsettled = false;
        for (int i = 0; i < pools.size(); i++) {
            drain(pools.get(i), nowNs);
        }
        for (WorkerTask task = heads.poll(); task != null; task = heads.poll()) {
            task.readyNs = nowNs;
            admit(task, nowNs);
        }
        for (AccountShare share = resumable.poll(); share != null; share = resumable.poll()) {
            resume(share, nowNs);
        }
    }

    /** Finds pools for the calls that came before their route. */
    void routesChanged(long nowNs) {
        for (int left = unroutedCalls.size(); left > 0; left--) {
            WorkerTask task = unroutedCalls.remove();
            unrouted.setParked(task, false);
            admit(task, nowNs);
        }
    }

    /** Refuses the calls and operations that have waited too long. Events wait for as long as it takes. */
    void expire(long nowNs) {
        List<WorkerTask> expired = new ArrayList<>();
        takeExpired(unroutedCalls, expired, nowNs);
        for (PoolQueue pool : pools) {
            pool.byDemand.forEach(waiting -> takeExpired(waiting, expired, nowNs));
            takeExpired(pool.behindCatchUp, expired, nowNs);
        }
        for (SerialGroup group : routes.groups()) {
            takeExpired(group.waiting, expired, nowNs);
        }
        shares.sweep(nowNs);
        for (AccountShare share : shares.deferring()) {
            takeExpired(share.deferred, expired, nowNs);
            resumable.add(share);
        }
        for (WorkerTask task : expired) {
            queueOf(task).setParked(task, false);
            if (task instanceof OperationTask operation) {
                operation.fail(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED);
                release(operation);
            } else if (task instanceof CallTask call) {
                boolean ownDoing = call.route != null
                        && call.demand == null
                        && call.share != null
                        && call.target().contended();
                refuse(call, ownDoing ? Refusal.ACCOUNT_SHARE : Refusal.WAITING_TIME, nowNs);
            }
        }
    }

    private void takeExpired(ArrayDeque<WorkerTask> waiting, List<WorkerTask> expired, long nowNs) {
        long limitNs = limits.timeNs();
        waiting.removeIf(task -> (task instanceof CallTask || task instanceof OperationTask)
                && nowNs - task.readyNs > limitNs
                && expired.add(task));
        for (WorkerTask event : waiting) {
            if (event instanceof EventTask && nowNs - event.readyNs > limitNs) {
                refuseBehind(event, nowNs - limitNs, nowNs);
            }
        }
    }

    /** The calls behind a waiting event wait for a worker too. They stay in their queue until their turn. */
    private void refuseBehind(WorkerTask event, long receivedByNs, long nowNs) {
        for (WorkerTask task = event.nextInQueue; task != null; task = task.nextInQueue) {
            if (task instanceof CallTask call && !call.answered && call.receivedNs - receivedByNs < 0) {
                responder.refuse(call, Refusal.WAITING_TIME, nowNs);
            }
        }
    }

    private void admit(WorkerTask task, long nowNs) {
        if (task instanceof CallTask call && call.answered) {
            release(call);
            return;
        }
        if (task instanceof CallTask call && !route(call)) {
            if (routes.complete()) {
                responder.notImplemented(call, nowNs);
                release(call);
            } else {
                park(call, unroutedCalls, nowNs);
            }
            return;
        }
        TaskTarget target = task.target();
        if (target.queue().catchingUp != null && task.queue != target.queue().catchingUp) {
            park(task, target.queue().behindCatchUp, nowNs);
            return;
        }
        AccountShare share = task.share;
        if (share == null || FairShares.isFree(task)) {
            assign(task, nowNs);
        } else if ((share.deferred.isEmpty() || FairShares.isClose(task)) && shares.mayRun(share, task, nowNs)) {
            assignWithin(share, task, nowNs);
        } else {
            shares.noteDeferred(share, task);
            park(task, share.deferred, nowNs);
            if (FairShares.isClose(task)) {
                share.deferred.addFirst(share.deferred.removeLast());
            }
        }
    }

    private void resume(AccountShare share, long nowNs) {
        while (!share.deferred.isEmpty() && shares.mayRun(share, share.deferred.element(), nowNs)) {
            WorkerTask task = share.deferred.remove();
            task.target().queue().setParked(task, false);
            assignWithin(share, task, nowNs);
        }
    }

    private void assignWithin(AccountShare share, WorkerTask task, long nowNs) {
        share.running++;
        task.holdsShare = true;
        assign(task, nowNs);
    }

    /** Gives a task to a worker, unless it must wait for its serial group or for room. */
    private void assign(WorkerTask task, long nowNs) {
        if (task instanceof CallTask call) {
            responder.begin(call);
        }
        classify(task);
        TaskTarget target = task.target();
        SerialGroup group = target.group();
        if (group != null && !group.tryEnter(task)) {
            park(task, group.waiting, nowNs);
            return;
        }
        ArrayDeque<WorkerTask> waiting = target.queue().of(task.demand());
        PoolMember worker = waiting.isEmpty() ? target.pool().choose(task.game(), task.demand()) : null;
        if (worker != null) {
            worker.give(task, nowNs);
        } else {
            park(task, waiting, nowNs);
        }
    }

    private static void classify(WorkerTask task) {
        TaskTarget target = task.target();
        if (task instanceof CallTask call && call.endpoint() == Endpoint.HPP) {
            task.demand = ThreadDemand.HPP;
        } else if (!target.blocking()) {
            task.demand = ThreadDemand.NO_THREAD;
        } else if (task instanceof CallTask call && call.grantsTickets()) {
            task.demand = ThreadDemand.LOGIN;
        } else {
            task.demand = target.profile().mayUseStore() ? ThreadDemand.STORE : ThreadDemand.THREAD;
        }
        target.profile().open++;
    }

    private void drain(PoolQueue pool, long nowNs) {
        while (pool.waitingTasks > 0) {
            WorkerTask task = pool.takeNext(nowNs);
            if (task == null) {
                return;
            }
            pool.setParked(task, false);
            Objects.requireNonNull(pool.pool.choose(pool.game, task.demand())).give(task, nowNs);
        }
    }

    private void leaveShare(AccountShare share, WorkerTask task) {
        if (task.holdsShare) {
            task.holdsShare = false;
            share.running--;
            if (!share.deferred.isEmpty()) {
                resumable.add(share);
            }
        }
        share.openEvents -= task instanceof EventTask ? 1 : 0;
        shares.release(share);
    }

    private void park(WorkerTask task, ArrayDeque<WorkerTask> waiting, long nowNs) {
        PoolQueue pool = queueOf(task);
        if (task instanceof CallTask call) {
            Refusal refusal = limits.inPool(call, pool);
            if (refusal != null) {
                refuse(call, refusal, nowNs);
                return;
            }
        }
        pool.setParked(task, true);
        waiting.add(task);
    }

    private void refuse(CallTask call, Refusal refusal, long nowNs) {
        responder.refuse(call, refusal, nowNs);
        release(call);
    }

    private boolean route(CallTask call) {
        if (call.route == null) {
            call.route = routes.find(call);
            if (call.route != null) {
                call.target = call.route.target();
                call.sharesGroup = call.route.method().sharesGroup();
                call.route.stats().received();
            }
        }
        return call.route != null;
    }

    private PoolQueue queueOf(WorkerTask task) {
        return task.target == null ? unrouted : task.target.queue();
    }
}
