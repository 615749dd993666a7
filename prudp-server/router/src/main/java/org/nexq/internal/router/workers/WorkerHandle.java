package org.nexq.internal.router.workers;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.WorkerLane;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.router.calls.CallStats;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.EventTask;
import org.nexq.internal.router.calls.PoolMember;
import org.nexq.internal.router.calls.TaskCompleter;
import org.nexq.internal.router.calls.ThreadDemand;
import org.nexq.internal.router.calls.WorkerPool;
import org.nexq.internal.router.calls.WorkerTask;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;
import org.nexq.model.ResultCode;

/** The front's end of one worker: its lane, its state, and the tasks that it holds, each in a slot. */
public final class WorkerHandle implements PoolMember {

    static final long NEVER = Long.MAX_VALUE;

    final Registration registration;
    final WorkerPool pool;
    final WorkerLane lane;
    final WorkerProcess process;
    final GameNumbers gameNumbers;
    final CallStats calls = new CallStats();
    final long id;

    /** The commits that its plugins' own threads have begun and not ended. */
    final Set<CommitId> ownCommits = new HashSet<>();

    /** It starts as the generation in its registration, and rises when a reload keeps its pool. */
    int generation;

    WorkerState state = WorkerState.STARTING;
    boolean toldToExit;
    boolean awaitsPromotion;
    boolean hasBeenActive;

    /** Its socket has closed or its lane is damaged. Its process may linger. */
    boolean lost;

    /** It has stopped reading its lane, for now. */
    boolean stalled;

    /** It is hung, and still takes tasks, because its pool has no other worker yet. */
    boolean standsIn;

    /** When it was found hung, or {@link #NEVER} if it may not stand in. */
    long hungSinceNs = NEVER;

    /** The slots whose tasks are past their deadline. */
    final BitSet overdue = new BitSet();

    long killAtNs = NEVER;
    ToFront.Stats stats = new ToFront.Stats(0, 0, "", List.of(), List.of());

    private final EnvelopeWriter out = new EnvelopeWriter();
    private final @Nullable WorkerTask[] slots;
    private final int[] freeSlots;
    private final int[] byDemand = new int[ThreadDemand.values().length];
    private final BitSet ownSlots = new BitSet();
    private final List<WorkerRegistry.Game> games;

    /** By game. */
    private final int[] threadsHeld;

    private final int[] nonBlockingHeld;
    private int usedSlots;
    private int inFlight;
    final int[] callsInFlight;
    int eventsInFlight;
    private int busyThreads;
    private long lastSequence;
    private long readAtLastLook;
    private long unmovedSinceNs = NEVER;

    WorkerHandle(
            Registration registration,
            WorkerPool pool,
            WorkerLane lane,
            WorkerProcess process,
            List<WorkerRegistry.Game> games,
            long id) {
        this.games = games;
        callsInFlight = new int[games.size()];
        threadsHeld = new int[games.size()];
        nonBlockingHeld = new int[games.size()];
        this.registration = registration;
        this.pool = pool;
        this.lane = lane;
        this.process = process;
        this.id = id;
        generation = registration.generation();
        slots = new WorkerTask[registration.slots()];
        freeSlots = new int[slots.length];
        Arrays.setAll(freeSlots, slot -> slot);
        gameNumbers = new GameNumbers(registration.games().size(), games.size());
    }

    @Override
    public int inFlight() {
        return inFlight;
    }

    @Override
    public int spareThreads(int game) {
        int free = registration.threads() - busyThreads;
        int reachable = games.size() == 1
                ? free
                : (3 * (free - ThreadDemand.reserve(registration.threads())) - threadsHeld[game]) / 4;
        return reachable - ThreadDemand.reserve(registration.threads());
    }

    TaskCompleter completerOf(int game) {
        return games.get(game).calls().completer();
    }

    @Override
    public int busyThreads() {
        return busyThreads;
    }

    boolean active() {
        return state == WorkerState.READY;
    }

    @Override
    public boolean isResponsive() {
        return (active() || standsIn) && !stalled;
    }

    @Override
    public boolean hasLaneRoom() {
        return (active() || standsIn) && lane.hasRoom();
    }

    @Override
    public boolean hasRoom(int game, ThreadDemand demand) {
        int threads = registration.threads();
        boolean forThread = demand != ThreadDemand.NO_THREAD;
        int free = forThread
                ? Math.min(threads - busyThreads, demand.room(byDemand, threads))
                : Registration.NON_BLOCKING_ROOM - (inFlight - busyThreads);
        boolean withinShare = games.size() == 1
                || SharedLimit.mayTake(
                        (forThread ? threadsHeld : nonBlockingHeld)[game], free, ThreadDemand.reserve(threads));
        return free > 0
                && withinShare
                && gameNumbers.workerHas(game)
                && usedSlots < slots.length
                && !stalled
                && hasLaneRoom();
    }

    @Override
    public void give(WorkerTask task, long nowNs) {
        int slot = freeSlots[usedSlots++];
        slots[slot] = task;
        count(task, 1);
        task.onDispatched(this, ++lastSequence, nowNs);
        overdue.clear(slot);
        lane.offer(slot, task.sequence());
        task.encode(out, slot, gameNumbers.toWorker(task.game()));
        lane.write(out.array(), 0, out.length());
    }

    @Override
    public void grant(long queryId) {
        tell(new ToWorker.Answered(queryId, new QueryAnswer.Granted(true)));
    }

    public @Nullable WorkerTask taskIn(int slot) {
        return slot < slots.length ? slots[slot] : null;
    }

    void free(int slot) {
        withhold(slot);
        reuse(slot);
    }

    /**
     * Takes a task out of a slot that stays unused for now, since its next commit would overwrite the stored result.
     */
    private void withhold(int slot) {
        WorkerTask task = Objects.requireNonNull(slots[slot]);
        slots[slot] = null;
        task.onReturned();
        count(task, -1);
    }

    void reuse(int slot) {
        if (slot >= 0) {
            freeSlots[--usedSlots] = slot;
        } else {
            ownSlots.clear(~slot);
        }
    }

    /** Has another worker find out whether one of this worker's commits held. */
    void recover(CommitId commit, @Nullable WorkerTask task, ResultCode error, long nowNs) {
        completerOf(commit.game()).recover(pool, () -> reuse(commit.slot()), commit, task, error, nowNs);
    }

    /** Ends the task in a slot with an error, unless it had begun to commit and the store says that it did. */
    void failOrRecover(int slot, ResultCode error, long nowNs) {
        WorkerTask task = Objects.requireNonNull(slots[slot]);
        if (isCommitting(slot)) {
            withhold(slot);
            recover(new CommitId(id, slot, task.sequence(), task.game()), task, error, nowNs);
        } else {
            free(slot);
            completerOf(task.game()).fail(task, error, nowNs);
        }
    }

    /** Whether the task in a slot has reached its commit. */
    boolean isCommitting(int slot) {
        return lane.isCommitting(slot, Objects.requireNonNull(slots[slot]).sequence());
    }

    /** Names a commit that a plugin's own thread is about to make. */
    CommitId beginOwnCommit(int game) {
        int index = ownSlots.nextClearBit(0);
        ownSlots.set(index);
        CommitId commit = new CommitId(id, ~index, ++lastSequence, game);
        ownCommits.add(commit);
        return commit;
    }

    private void count(WorkerTask task, int change) {
        inFlight += change;
        eventsInFlight += task instanceof EventTask ? change : 0;
        byDemand[task.demand().ordinal()] += change;
        busyThreads += task.demand() == ThreadDemand.NO_THREAD ? 0 : change;
        (task.demand() == ThreadDemand.NO_THREAD ? nonBlockingHeld : threadsHeld)[task.game()] += change;
        if (task instanceof CallTask call) {
            callsInFlight[task.game()] += change;
            call.countRunning(change);
        }
    }

    /** Frees a slot unless its task has started. */
    boolean tryTakeBack(int slot) {
        WorkerTask task = slots[slot];
        if (task == null || !lane.tryRevoke(slot, task.sequence())) {
            return false;
        }
        free(slot);
        return true;
    }

    void tell(ToWorker message) {
        message.encode(out);
        lane.write(out.array(), 0, out.length());
    }

    void tellUnlessLost(ToWorker message) {
        if (!lost) {
            tell(message);
        }
    }

    /** Gives it no more tasks. It is told to exit once it holds none. */
    void drain() {
        hungSinceNs = NEVER;
        standsIn = false;
        if (state.phase() != WorkerState.DRAINING) {
            state = WorkerState.DRAINING;
        }
    }

    void killBy(long deadlineNs) {
        killAtNs = Math.min(killAtNs, deadlineNs);
    }

    /**
     * Returns for how long it has had messages waiting and has read none. Time that is {@code excused} does not count.
     */
    long lookAtProgress(long nowNs, boolean excused) {
        long read = lane.messagesReadByPeer();
        if (excused || read >= lane.messagesWritten()) {
            unmovedSinceNs = NEVER;
        } else if (read != readAtLastLook || unmovedSinceNs == NEVER) {
            unmovedSinceNs = nowNs;
        }
        readAtLastLook = read;
        return unmovedSinceNs == NEVER ? 0 : nowNs - unmovedSinceNs;
    }

    FrontStatus.Worker status(boolean detailed, long nowNs) {

        return new FrontStatus.Worker(
                registration.pid(),
                pool.name,
                state,
                generation,
                registration.threads(),
                inFlight,
                busyThreads,
                calls.calls,
                calls.errors,
                calls.queueDelayNs,
                calls.latencyNs,
                lane.backlog(),
                stats.cpuNs(),
                stats.heapBytes(),
                detailed ? stats.metrics() : List.of(),
                detailed ? oldestCall(nowNs) : null);
    }

    /** Writes all but its registration and id. It must not be lost, nor have a commit in doubt. */
    void save(EnvelopeWriter saved, ToIntFunction<WorkerTask> numbers) {
        saved.integer(generation)
                .text(state.name())
                .flag(toldToExit)
                .flag(awaitsPromotion)
                .flag(hasBeenActive);
        saved.number(hungSinceNs).number(killAtNs).number(lastSequence).value(stats);
        gameNumbers.save(saved);
        saved.integer(inFlight);
        for (int slot = 0; slot < slots.length; slot++) {
            WorkerTask task = slots[slot];
            if (task != null) {
                saved.integer(slot).integer(task.game()).integer(numbers.applyAsInt(task));
                saved.number(task.sequence()).number(task.dispatchedNs()).flag(overdue.get(slot));
            }
        }
    }

    void load(EnvelopeReader in, IntUnaryOperator successors, Map<Integer, List<WorkerTask>> tasks) {
        generation = in.integer();
        state = WorkerState.valueOf(in.text());
        toldToExit = in.flag();
        awaitsPromotion = in.flag();
        hasBeenActive = in.flag();
        hungSinceNs = in.number();
        killAtNs = in.number();
        lastSequence = in.number();
        stats = (ToFront.Stats) in.value(ToFront.class);
        gameNumbers.load(in, successors);
        in.forEach(() -> {
            int slot = in.integer();
            WorkerTask task = Objects.requireNonNull(tasks.get(successors.applyAsInt(in.integer())))
                    .get(in.integer());
            task.onDispatched(this, in.number(), in.number());
            overdue.set(slot, in.flag());
            slots[slot] = task;
            count(task, 1);
        });
        usedSlots = slots.length;
        for (int slot = slots.length - 1; slot >= 0; slot--) {
            if (slots[slot] == null) {
                reuse(slot);
            }
        }
    }

    private FrontStatus.@Nullable RunningCall oldestCall(long nowNs) {
        return Stream.of(slots)
                .filter(CallTask.class::isInstance)
                .map(CallTask.class::cast)
                .min(Comparator.comparingLong(WorkerTask::dispatchedNs))
                .map(call -> new FrontStatus.RunningCall(
                        games.get(call.game()).config().name(), call.name(), nowNs - call.dispatchedNs()))
                .orElse(null);
    }

    @Override
    public String toString() {
        return "worker " + registration.pid() + " of the pool " + pool.name;
    }
}
