package org.nexq.internal.router.calls;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.status.FrontStatus;

/** The workers that run one set of plugins, and the tasks that wait for them. */
public final class WorkerPool {
    /** Non-blocking calls are so short that waking a second worker costs more than this many in a row. */
    private static final int NON_BLOCKING_RUN = 64;

    public final String name;
    public final boolean exclusive;
    final List<PoolMember> workers = new ArrayList<>();
    final CallStats stats = new CallStats();

    /** One for each game. */
    final List<PoolQueue> queues = new ArrayList<>();

    long refused;
    long busyThreadNs;

    private int turn;
    private boolean chosenThisTurn;

    public WorkerPool(String name, boolean exclusive, int games) {
        this.name = name;
        this.exclusive = exclusive;
        List<SharedLimit> calls = SharedLimit.among(games);
        List<SharedLimit> bytes = SharedLimit.among(games);
        for (int game = 0; game < games; game++) {
            queues.add(new PoolQueue(this, game, calls.get(game), bytes.get(game)));
        }
    }

    /** The pool of this name. What belonged to one that the config no longer has falls to the default pool. */
    public static WorkerPool named(String name, List<WorkerPool> pools) {
        return pools.stream().filter(pool -> pool.name.equals(name)).findAny().orElse(pools.get(0));
    }

    public void add(PoolMember worker) {
        workers.add(worker);
    }

    public void remove(PoolMember worker) {
        workers.remove(worker);
    }

    /** The threads that a game could have now, less the reserve. */
    int spareThreads(int game) {
        int spare = 0;
        for (int i = 0; i < workers.size(); i++) {
            PoolMember worker = workers.get(i);
            if (worker.isResponsive()) {
                spare += worker.spareThreads(game);
            }
        }
        return spare;
    }

    /**
     * The least loaded worker with room. Ties for a thread go to a different one on each turn of the loop. Other ties
     * go to the first, whose code and caches are warm. Logins fill one worker after another, since each derives its
     * keys together.
     */
    @Nullable
    PoolMember choose(int game, ThreadDemand demand) {
        if (demand == ThreadDemand.LOGIN) {
            return workers.stream()
                    .filter(worker -> worker.hasRoom(game, demand))
                    .findFirst()
                    .orElse(null);
        }
        boolean forThread = demand != ThreadDemand.NO_THREAD;
        PoolMember best = null;
        int bestLoad = Integer.MAX_VALUE;
        int count = workers.size();
        for (int i = 0; i < count; i++) {
            PoolMember worker = workers.get(forThread ? (turn + i) % count : i);
            int load = forThread ? worker.busyThreads() : (worker.inFlight() - worker.busyThreads()) / NON_BLOCKING_RUN;
            if (load < bestLoad && worker.hasRoom(game, demand)) {
                best = worker;
                bestLoad = load;
            }
        }
        chosenThisTurn |= forThread && best != null;
        return best;
    }

    public void endTurn() {
        if (chosenThisTurn) {
            chosenThisTurn = false;
            turn = (turn + 1) % Math.max(1, workers.size());
        }
    }

    public boolean anyWorker(Predicate<PoolMember> test) {
        return workers.stream().anyMatch(test);
    }

    public FrontStatus.Pool status(long nowNs) {
        List<ArrayDeque<WorkerTask>> all =
                queues.stream().flatMap(queue -> queue.byDemand.stream()).toList();
        int waitingTasks = queues.stream().mapToInt(queue -> queue.waitingTasks).sum();
        int queued = all.stream().mapToInt(ArrayDeque::size).sum();
        long oldestNs = all.stream()
                .mapToLong(queue -> waitNs(queue.peek(), nowNs))
                .max()
                .orElse(0);
        return new FrontStatus.Pool(
                name,
                queued,
                oldestNs,
                waitingTasks - queued,
                queues.stream()
                        .flatMap(queue -> queue.groups.stream())
                        .mapToLong(group -> waitNs(group.waiting.peek(), nowNs))
                        .max()
                        .orElse(0),
                stats.calls,
                stats.errors,
                stats.queueDelayNs,
                stats.latencyNs,
                refused,
                busyThreadNs);
    }

    boolean hasRoom(int game, ThreadDemand demand) {
        for (int i = 0; i < workers.size(); i++) {
            if (workers.get(i).hasRoom(game, demand)) {
                return true;
            }
        }
        return false;
    }

    private static long waitNs(@Nullable WorkerTask task, long nowNs) {
        return task == null ? 0 : nowNs - task.readyNs;
    }
}
