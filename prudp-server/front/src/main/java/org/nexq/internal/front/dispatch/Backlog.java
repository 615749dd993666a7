package org.nexq.internal.front.dispatch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;

/** The tasks that no worker holds yet, within their limits, and the way that each takes to a worker. */
final class Backlog {
    private static final int SPARE_CALLS = 4096;

    /** One connection may hold this fraction of the bytes that wait behind connections' own calls. */
    private static final int CONNECTION_SHARE = 8;

    private final LimitsConfig limits;
    private final List<Pool> pools;
    private final Routes routes;
    private final Answers answers;
    private final BooleanSupplier diskFull;

    /** Stands in for a pool until every pool has said what it serves. */
    private final Pool unrouted = new Pool("", false);

    private final ArrayDeque<Task> heads = new ArrayDeque<>();
    private final ArrayDeque<Call> spare = new ArrayDeque<>();

    /** Half of the bytes are for calls behind their own connection's, and the pools share the other half. */
    private final long ownTurnLimit;

    private final long poolLimit;
    private long ownTurnBytes;
    private int openCalls;

    Backlog(LimitsConfig limits, List<Pool> pools, Routes routes, Answers answers, BooleanSupplier diskFull) {
        this.limits = limits;
        this.pools = pools;
        this.routes = routes;
        this.answers = answers;
        this.diskFull = diskFull;
        ownTurnLimit = limits.waitingBytes() / 2;
        poolLimit = ownTurnLimit / pools.size();
    }

    /** Calls whose handlers have not ended, on a worker or not. */
    int openCalls() {
        return openCalls;
    }

    /** Whether {@link #dispatch} has seen every task that is first in its line. */
    boolean settled() {
        return heads.isEmpty();
    }

    Call newCall() {
        Call call = spare.pollLast();
        return call != null ? call : new Call();
    }

    void submit(Call call, Line line, @Nullable Refusal refusal, long nowNs) {
        openCalls++;
        call.receivedNs = nowNs;
        route(call);
        Refusal verdict = refusal != null || line.size() == 0 ? refusal : limitBehindOwn(call, line);
        if (verdict != null) {
            refuse(call, verdict, nowNs);
        } else {
            add(call, line);
        }
    }

    void add(Task task, @Nullable Line line) {
        if (line == null || line.add(task)) {
            heads.add(task);
        } else {
            ownTurnBytes += task.weight();
        }
    }

    /** Takes in a task that a worker never started, or that has just got its serial group. It has waited its turn. */
    void putFirst(Task task) {
        Target target = task.target();
        target.pool().setParked(task, true);
        target.pool().queue(target.blocking()).addFirst(task);
    }

    /** Keeps a pool's other tasks waiting until those of this line have ended. */
    void catchUp(Pool pool, Line missed) {
        pool.catchingUp = missed;
        missed.whenEmpty(() -> {
            pool.catchingUp = null;
            for (Task task = pool.behindCatchUp.poll(); task != null; task = pool.behindCatchUp.poll()) {
                pool.setParked(task, false);
                heads.add(task);
            }
        });
    }

    /** Lets whatever waited behind a task go on. Its handler has ended, or will never run. */
    void release(Task task) {
        boolean routed = !(task instanceof Call call) || call.route != null;
        SerialGroup group = routed ? task.target().group() : null;
        Task holder = group == null ? null : group.leave(task);
        if (holder != null) {
            putFirst(holder);
        }
        Task next = task.line == null ? null : task.line.advance();
        if (next != null) {
            ownTurnBytes -= next.weight();
            heads.add(next);
        }
        if (task instanceof Call call) {
            openCalls--;
            call.clear();
            if (spare.size() < SPARE_CALLS) {
                spare.add(call);
            }
        }
    }

    /** Gives the workers all that they have room for, oldest first. */
    void dispatch(long nowNs) {
        for (int i = 0; i < pools.size(); i++) {
            drain(pools.get(i), true, nowNs);
            drain(pools.get(i), false, nowNs);
        }
        for (Task task = heads.poll(); task != null; task = heads.poll()) {
            task.readyNs = nowNs;
            admit(task, nowNs);
        }
        for (int i = 0; i < pools.size(); i++) {
            pools.get(i).endTurn();
        }
    }

    /** Finds pools for the calls that came before their route. */
    void routesChanged(long nowNs) {
        for (int left = unrouted.blocking.size(); left > 0; left--) {
            Task task = unrouted.blocking.remove();
            unrouted.setParked(task, false);
            admit(task, nowNs);
        }
    }

    /** Refuses the calls that have waited too long. Events wait for as long as it takes. */
    void expire(long nowNs) {
        List<Call> expired = new ArrayList<>();
        takeExpired(unrouted.blocking, expired, nowNs);
        for (Pool pool : pools) {
            takeExpired(pool.blocking, expired, nowNs);
            takeExpired(pool.nonBlocking, expired, nowNs);
            takeExpired(pool.behindCatchUp, expired, nowNs);
        }
        for (SerialGroup group : routes.groups()) {
            takeExpired(group.waiting, expired, nowNs);
        }
        for (Call call : expired) {
            poolOf(call).setParked(call, false);
            refuse(call, Refusal.WAITING_TIME, nowNs);
        }
    }

    private void takeExpired(ArrayDeque<Task> queue, List<Call> expired, long nowNs) {
        long limitNs = limits.waitingTime().toNanos();
        queue.removeIf(task -> task instanceof Call call && nowNs - call.readyNs > limitNs && expired.add(call));
        for (Task event : queue) {
            if (event instanceof EventTask && nowNs - event.readyNs > limitNs) {
                refuseBehind(event, nowNs - limitNs, nowNs);
            }
        }
    }

    /** The calls behind a waiting event wait for a worker too. They stay in their line until their turn. */
    private void refuseBehind(Task event, long receivedByNs, long nowNs) {
        for (Task task = event.nextInLine; task != null; task = task.nextInLine) {
            if (task instanceof Call call && !call.answered && call.receivedNs - receivedByNs < 0) {
                answers.refuse(call, Refusal.WAITING_TIME, nowNs);
            }
        }
    }

    private void admit(Task task, long nowNs) {
        if (task instanceof Call call && call.answered) {
            release(call);
            return;
        }
        if (task instanceof Call call && !route(call)) {
            if (routes.complete()) {
                answers.notImplemented(call, nowNs);
                release(call);
            } else {
                park(call, unrouted.blocking, nowNs);
            }
            return;
        }
        Target target = task.target();
        if (target.pool().catchingUp != null && task.line != target.pool().catchingUp) {
            park(task, target.pool().behindCatchUp, nowNs);
            return;
        }
        SerialGroup group = target.group();
        if (group != null && !group.tryEnter(task)) {
            park(task, group.waiting, nowNs);
            return;
        }
        ArrayDeque<Task> queue = target.pool().queue(target.blocking());
        WorkerLink worker = queue.isEmpty() ? target.pool().choose(target.blocking()) : null;
        if (worker != null) {
            worker.give(task, nowNs);
        } else {
            park(task, queue, nowNs);
        }
    }

    private void drain(Pool pool, boolean forThread, long nowNs) {
        ArrayDeque<Task> queue = pool.queue(forThread);
        while (!queue.isEmpty()) {
            WorkerLink worker = pool.choose(forThread);
            if (worker == null) {
                return;
            }
            Task task = queue.remove();
            pool.setParked(task, false);
            worker.give(task, nowNs);
        }
    }

    private void park(Task task, ArrayDeque<Task> queue, long nowNs) {
        Pool pool = poolOf(task);
        if (task instanceof Call call) {
            Refusal refusal = limitInPool(call, pool);
            if (refusal != null) {
                refuse(call, refusal, nowNs);
                return;
            }
        }
        pool.setParked(task, true);
        queue.add(task);
    }

    private @Nullable Refusal limitBehindOwn(Call call, Line line) {
        if (line.calls() > limits.waitingPerConnection() || line.bytes() > ownTurnLimit / CONNECTION_SHARE) {
            return Refusal.CONNECTION_BACKLOG;
        }
        return ownTurnBytes + call.weight() > ownTurnLimit ? Refusal.WAITING_BYTES : null;
    }

    private @Nullable Refusal limitInPool(Call call, Pool pool) {
        if (pool.waitingCalls >= limits.waitingCalls()) {
            return Refusal.WAITING_CALLS;
        }
        if (pool.waitingBytes + call.weight() > poolLimit) {
            return Refusal.WAITING_BYTES;
        }
        boolean noDisk = diskFull.getAsBoolean() && !pool.anyWorker(worker -> worker.active() && worker.lane.hasRoom());
        return noDisk ? Refusal.DISK_FULL : null;
    }

    private void refuse(Call call, Refusal refusal, long nowNs) {
        answers.refuse(call, refusal, nowNs);
        release(call);
    }

    private boolean route(Call call) {
        if (call.route == null) {
            call.route = routes.find(call);
            if (call.route != null) {
                call.route.figures().received();
            }
        }
        return call.route != null;
    }

    private Pool poolOf(Task task) {
        return task instanceof Call call && call.route == null
                ? unrouted
                : task.target().pool();
    }
}
