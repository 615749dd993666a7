package org.nexq.internal.engine.call;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Task;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.process.Threads;
import org.nexq.internal.reflect.Records;

/**
 * One call to a {@linkplain org.nexq.api.Protocol#restartable restartable} method. A hook runs on the handler's thread,
 * so a quick one needs no thread switch and can use the transaction. If a hook is slow, a timer rolls the transaction
 * back and leaves the serial group, so that other calls can run. What the method has read is then out of date, so it
 * starts over.
 *
 * <p>A partitioned method also starts over when it needs more than one partition.
 */
public final class RestartableRun {
    private static final long SLOW_HOOK_MS = 10;

    /**
     * A hook's arguments can differ on each run, while a lobby keeps changing. Past this many runs, the locks are kept.
     */
    private static final int MAX_RUNS = 256;

    private static final ScheduledExecutorService TIMER = newTimer();

    /** Unwinds the method. It is an {@link Error}, so that the method's own catch clauses let it pass. */
    private static final class Restart extends Error {
        private static final long serialVersionUID = 1;

        Restart() {
            super("The method starts over.", null, false, false);
        }
    }

    private record Answer(
            Object question,
            @Nullable Object value,
            @Nullable Exception thrown) {}

    private final HandlerScope scope;
    private final PluginServices services;
    private final List<Answer> answers = new ArrayList<>();
    private final List<Object> acquired = new ArrayList<>();
    private final List<Object> acquiredEarlier = new ArrayList<>();
    private final @Nullable String group;
    private boolean shared;
    private int writesAtStart;
    private @Nullable Long partition;
    private boolean keepsLocks;
    private boolean mustRestart;

    // The timer reads and writes these under this object's lock.
    private boolean inHook;
    private boolean gaveUp;
    private int writesBeforeHook;

    RestartableRun(HandlerScope scope, PluginServices services, @Nullable String group, boolean shared) {
        this.group = group;
        this.shared = shared;
        this.scope = scope;
        this.services = services;
    }

    /** The run that this thread is in, unless it is in one of its hooks. */
    static @Nullable RestartableRun current() {
        HandlerScope scope = HandlerScope.current();
        RestartableRun run = scope == null ? null : scope.restartable;
        return run == null || run.inHook ? null : run;
    }

    /** Calls a hook. Within a restartable method, it may instead give an earlier answer or unwind the method. */
    public static @Nullable Object ask(Method hook, @Nullable Object[] arguments, Callable<@Nullable Object> call)
            throws Exception {
        RestartableRun run = current();
        return run == null ? call.call() : run.answer(List.of(hook, Arrays.asList(arguments)), call);
    }

    /** Runs the method again and again, until one run has held its locks from start to end. */
    void run(Task method) throws Exception {
        int effects = scope.effects().size();
        for (int runs = 1; ; runs++) {
            keepsLocks |= runs == MAX_RUNS;
            writesAtStart = scope.writeStatements();
            try {
                method.run();
            } catch (Exception | Error e) {
                if (!mustRestart) {
                    throw e;
                }
            }
            if (!mustRestart) {
                return;
            }
            mustRestart = false;
            scope.undoAfter(effects);
            acquiredEarlier.clear();
            acquiredEarlier.addAll(acquired);
            partition = null;
            services.ask(new FrontQuery.EnterGroup(scope.slot(), shared), QueryAnswer.Granted.class);
            if (!shared) {
                GroupLocks.enter(services, scope, group);
            }
        }
    }

    /** A call waits for one partition at most, and holds no connection meanwhile, so no two can wait for each other. */
    boolean enterPartition(long key) {
        if (!shared || Objects.equals(partition, key)) {
            return false;
        }
        // A part that failed would release the partition's database locks, and the method would carry on without them.
        if (partition != null || scope.isInPart() || !scope.tryRollBack(writesAtStart)) {
            enterAllPartitions();
        }
        services.ask(new FrontQuery.EnterPartition(scope.slot(), key), QueryAnswer.Granted.class);
        partition = key;
        GroupLocks.enterPartition(services, scope, Objects.requireNonNull(group), key);
        return true;
    }

    void enterAllPartitions() {
        if (shared) {
            shared = false;
            mustRestart = true;
            scope.tryRollBack(scope.writeStatements());
            services.environment().front().tell(new FrontQuery.LeaveGroup(scope.slot()));
            throw new Restart();
        }
    }

    /** Acquires permits of a rate limit, unless an earlier run has. */
    void acquireOnce(FrontQuery permits, Runnable acquire) {
        if (!acquiredEarlier.remove(permits)) {
            acquire.run();
            acquired.add(permits);
        }
    }

    private @Nullable Object answer(Object question, Callable<@Nullable Object> call) throws Exception {
        Answer answer = answers.stream()
                .filter(known -> Records.deepEquals(known.question, question))
                .findAny()
                .orElse(null);
        if (answer == null && keepsLocks) {
            return call.call();
        } else if (answer == null) {
            answer = askAndWatch(question, call);
        }
        if (answer.thrown != null) {
            throw answer.thrown;
        }
        return answer.value;
    }

    private Answer askAndWatch(Object question, Callable<@Nullable Object> call) {
        int effects = scope.effects().size();
        synchronized (this) {
            inHook = true;
            gaveUp = false;
            writesBeforeHook = scope.writeStatements();
        }
        Future<?> watch =
                TIMER.scheduleWithFixedDelay(this::giveUpLocks, SLOW_HOOK_MS, SLOW_HOOK_MS, TimeUnit.MILLISECONDS);
        Answer answer;
        try {
            answer = new Answer(question, call.call(), null);
        } catch (Exception e) {
            answer = new Answer(question, null, e);
        } finally {
            watch.cancel(false);
            synchronized (this) {
                inHook = false;
                mustRestart |= gaveUp;
            }
        }
        if (!mustRestart) {
            return answer;
        }
        // What a hook has changed is undone with the rest, so such a hook must run again, and to its end.
        if (scope.writeStatements() == writesBeforeHook && scope.effects().size() == effects) {
            answers.add(answer);
        } else {
            keepsLocks = true;
        }
        throw new Restart();
    }

    private synchronized void giveUpLocks() {
        if (inHook && scope.tryRollBack(writesBeforeHook) && !gaveUp) {
            gaveUp = true;
            services.environment().front().tell(new FrontQuery.LeaveGroup(scope.slot()));
        }
    }

    /** It has several threads, because a rollback can wait for a database that is silent. */
    private static ScheduledExecutorService newTimer() {
        var timer = new ScheduledThreadPoolExecutor(2, Threads.daemons("slow-hooks"));
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }
}
