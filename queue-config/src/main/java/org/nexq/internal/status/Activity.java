package org.nexq.internal.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What happened between two snapshots, as rates and averages: what the dashboard and {@code nexq top} show. A time is
 * null when no call ended, and CPU is in percent of one core.
 *
 * @param methods those that keep handlers busiest first
 */
public record Activity(Totals totals, List<Game> games, List<Pool> pools, List<Worker> workers, List<Method> methods) {
    private static final double NS_PER_MS = 1e6;
    private static final double BEHIND_MS = 100;
    private static final double SLOW_CALL_MS = 1000;

    public record Totals(
            int connections,
            int online,
            int waiting,
            int inFlight,
            double callRate,
            double errorRate,
            double faultRate,
            @Nullable Double medianMs,
            @Nullable Double p99Ms,
            @Nullable Double queueDelayMs,
            double frontCpu) {}

    /** An entry of the config's {@code games}. */
    public record Game(
            String name,
            int connections,
            int online,
            int waiting,
            double callRate,
            double errorRate,
            double faultRate,
            @Nullable Double p99Ms,
            boolean outage) {}

    /** {@code growth} is the change in {@code waiting}, per second. */
    public record Pool(
            String name,
            int workers,
            int waiting,
            double growth,
            double oldestWaitMs,
            int inFlight,
            int busyThreads,
            int threads,
            double callRate,
            double errorRate,
            double refusalRate,
            @Nullable Double queueDelayMs,
            @Nullable Double latencyMs) {
        /** A short wait is only a burst. */
        @JsonProperty("behind")
        public boolean isBehind() {
            return refusalRate > 0
                    || (waiting > 0
                            && (oldestWaitMs >= BEHIND_MS || (queueDelayMs != null && queueDelayMs >= BEHIND_MS)));
        }
    }

    public record Worker(
            long pid,
            String pool,
            String state,
            int inFlight,
            int busyThreads,
            int threads,
            long repliesWaiting,
            double callRate,
            double errorRate,
            @Nullable Double queueDelayMs,
            @Nullable Double latencyMs,
            double cpu,
            long heapBytes) {}

    /**
     * One method. When handler threads run out, every method's latency rises; {@code load} tells which one holds them.
     *
     * @param load how many of its handlers ran at once, on average
     */
    public record Method(
            String game,
            String name,
            String pool,
            double load,
            int running,
            int waiting,
            long calls,
            long errors,
            long faults,
            double callRate,
            double errorRate,
            double faultRate,
            @Nullable Double handlerMs,
            @Nullable Double p99Ms) {}

    /** The busiest methods, and any others that give errors or have calls under way. */
    public List<Method> notableMethods(int busiest) {
        return Stream.concat(
                        methods.stream().limit(busiest),
                        methods.stream()
                                .skip(busiest)
                                .filter(method -> method.errorRate() > 0 || method.running() + method.waiting() > 0))
                .toList();
    }

    /** A sentence for each outage, for each pool that is behind, and for a call that runs long. */
    public List<String> alerts(FrontStatus now) {
        Stream<String> store = Stream.ofNullable(now.storeOutage()).map(why -> "The store is unavailable: " + why);
        return Stream.of(
                        store,
                        now.maintenance().stream(),
                        FrontStatus.describe(now.outages()).stream(),
                        pools.stream().filter(Pool::isBehind).map(this::alert),
                        slowestCall(now).stream())
                .flatMap(Function.identity())
                .toList();
    }

    private static Optional<String> slowestCall(FrontStatus now) {
        return now.workers().stream()
                .flatMap(worker -> Stream.ofNullable(worker.oldestCall()))
                .filter(call -> call.heldNs() / NS_PER_MS >= SLOW_CALL_MS)
                .max(Comparator.comparingLong(FrontStatus.RunningCall::heldNs))
                .map(call -> String.format(
                        Locale.ROOT,
                        "A call to %s%s has been running for %.1f s.",
                        call.method(),
                        call.game().isEmpty() ? "" : " of " + call.game(),
                        call.heldNs() / 1e9));
    }

    private String alert(Pool pool) {
        String backlog = "Pool " + pool.name() + " is behind: " + pool.waiting() + " waiting"
                + (pool.growth() >= 1 ? " and growing" : "")
                + (pool.refusalRate() > 0 ? ", " + (long) Math.ceil(pool.refusalRate()) + " refused a second. " : ". ");
        if (pool.workers() == 0) {
            return backlog + "It has no worker.";
        }
        List<Method> own = methods.stream()
                .filter(method -> method.pool().equals(pool.name()))
                .toList();
        double load = own.stream().mapToDouble(Method::load).sum();
        return load == 0
                ? backlog.strip()
                : backlog + own.get(0).name()
                        + (own.get(0).game().isEmpty()
                                ? ""
                                : " of " + own.get(0).game()) + " takes "
                        + Math.round(100 * own.get(0).load() / load) + "% of its handler time.";
    }

    /** After a restart of the front, whose counts begin again, there is nothing to compare with. */
    public static Activity between(FrontStatus earlier, FrontStatus now) {
        FrontStatus before = earlier.front().pid() == now.front().pid() ? earlier : now;
        double seconds = Math.max(now.front().uptimeMs() - before.front().uptimeMs(), 1) / 1e3;
        List<Worker> workers = changes(before.workers(), now.workers(), FrontStatus.Worker::pid, seconds).stream()
                .map(Activity::worker)
                .sorted(Comparator.comparing(Worker::pool).thenComparing(Worker::pid))
                .toList();
        List<Change<FrontStatus.Pool>> pools = changes(before.pools(), now.pools(), FrontStatus.Pool::name, seconds);
        List<Change<FrontStatus.Method>> methods = changes(
                before.methods(), now.methods(), m -> List.of(m.game(), m.protocol(), m.method(), m.name()), seconds);
        Totals totals = new Totals(
                now.front().connections(),
                now.front().online(),
                now.front().waiting(),
                workers.stream().mapToInt(Worker::inFlight).sum(),
                sum(methods, FrontStatus.Method::calls) / seconds,
                sum(methods, FrontStatus.Method::errors) / seconds,
                sum(methods, FrontStatus.Method::faults) / seconds,
                quantileMs(methods, 0.5),
                quantileMs(methods, 0.99),
                meanMs(sum(pools, FrontStatus.Pool::queueDelayNs), sum(pools, FrontStatus.Pool::calls)),
                (now.front().cpuNs() - before.front().cpuNs()) / seconds / 1e7);
        return new Activity(
                totals,
                changes(before.games(), now.games(), FrontStatus.Game::name, seconds).stream()
                        .filter(game -> !game.now().name().isEmpty())
                        .map(game -> game(game, methods))
                        .toList(),
                pools.stream().map(pool -> pool(pool, workers)).toList(),
                workers,
                methods.stream()
                        .map(Activity::method)
                        .sorted(Comparator.comparingDouble(Method::load)
                                .thenComparingLong(Method::calls)
                                .reversed())
                        .toList());
    }

    private static Game game(Change<FrontStatus.Game> change, List<Change<FrontStatus.Method>> methods) {
        FrontStatus.Game game = change.now();
        return new Game(
                game.name(),
                game.connections(),
                game.online(),
                game.waiting(),
                change.rate(FrontStatus.Game::calls),
                change.rate(FrontStatus.Game::errors),
                change.rate(FrontStatus.Game::faults),
                quantileMs(
                        methods.stream()
                                .filter(method -> method.now().game().equals(game.name()))
                                .toList(),
                        0.99),
                !game.outages().isEmpty());
    }

    private static Pool pool(Change<FrontStatus.Pool> change, List<Worker> allWorkers) {
        FrontStatus.Pool pool = change.now();
        List<Worker> workers =
                allWorkers.stream().filter(w -> w.pool().equals(pool.name())).toList();
        long calls = change.of(FrontStatus.Pool::calls);
        return new Pool(
                pool.name(),
                workers.size(),
                pool.waiting() + pool.waitingInGroups(),
                change.rate(p -> p.waiting() + p.waitingInGroups()),
                Math.max(pool.oldestWaitNs(), pool.oldestGroupWaitNs()) / NS_PER_MS,
                workers.stream().mapToInt(Worker::inFlight).sum(),
                workers.stream().mapToInt(Worker::busyThreads).sum(),
                workers.stream().mapToInt(Worker::threads).sum(),
                change.rate(FrontStatus.Pool::calls),
                change.rate(FrontStatus.Pool::errors),
                change.rate(FrontStatus.Pool::refused),
                meanMs(change.of(FrontStatus.Pool::queueDelayNs), calls),
                meanMs(change.of(FrontStatus.Pool::latencyNs), calls));
    }

    private static Worker worker(Change<FrontStatus.Worker> change) {
        FrontStatus.Worker worker = change.now();
        long calls = change.of(FrontStatus.Worker::calls);
        // A worker's first report holds all the CPU time of its start.
        boolean reportedBefore = change.before() != null && change.before().cpuNs() > 0;
        return new Worker(
                worker.pid(),
                worker.pool(),
                worker.state().toString(),
                worker.inFlight(),
                worker.busyThreads(),
                worker.threads(),
                worker.repliesWaiting(),
                change.rate(FrontStatus.Worker::calls),
                change.rate(FrontStatus.Worker::errors),
                meanMs(change.of(FrontStatus.Worker::queueDelayNs), calls),
                meanMs(change.of(FrontStatus.Worker::latencyNs), calls),
                reportedBefore ? change.rate(FrontStatus.Worker::cpuNs) / 1e7 : 0,
                worker.heapBytes());
    }

    private static Method method(Change<FrontStatus.Method> change) {
        FrontStatus.Method method = change.now();
        long calls = change.of(FrontStatus.Method::calls);
        // A handler that has yet to return has added no time, but has been running if it was there at both ends.
        int throughout = change.before() == null ? 0 : Math.min(change.before().running(), method.running());
        return new Method(
                method.game(),
                method.name(),
                method.pool(),
                Math.max(change.rate(FrontStatus.Method::handlerNs) / 1e9, calls <= throughout ? throughout : 0),
                method.running(),
                method.pending() - method.running(),
                method.calls(),
                method.errors(),
                method.faults(),
                change.rate(FrontStatus.Method::calls),
                change.rate(FrontStatus.Method::errors),
                change.rate(FrontStatus.Method::faults),
                meanMs(change.of(FrontStatus.Method::handlerNs), calls),
                quantileMs(List.of(change), 0.99));
    }

    /** Interpolates within the bucket that holds the quantile, as Prometheus does. */
    private static @Nullable Double quantileMs(List<Change<FrontStatus.Method>> methods, double quantile) {
        List<Long> bounds = FrontStatus.LATENCY_BOUNDS_NS;
        long[] counts = IntStream.rangeClosed(0, bounds.size())
                .mapToLong(bucket -> sum(methods, m -> m.latencyBuckets().get(bucket)))
                .toArray();
        double rank = quantile * Arrays.stream(counts).sum();
        if (rank <= 0) {
            return null;
        }
        for (int bucket = 0; bucket < bounds.size(); bucket++) {
            if (rank <= counts[bucket]) {
                long lower = bucket == 0 ? 0 : bounds.get(bucket - 1);
                return (lower + (bounds.get(bucket) - lower) * rank / counts[bucket]) / NS_PER_MS;
            }
            rank -= counts[bucket];
        }
        return bounds.get(bounds.size() - 1) / NS_PER_MS;
    }

    private static @Nullable Double meanMs(long totalNs, long count) {
        return count <= 0 ? null : totalNs / NS_PER_MS / count;
    }

    private static <T> long sum(List<Change<T>> changes, ToLongFunction<T> counter) {
        return changes.stream().mapToLong(change -> change.of(counter)).sum();
    }

    private static <T> List<Change<T>> changes(
            List<T> before, List<T> now, Function<T, Object> identity, double seconds) {
        Map<Object, T> earlier = new HashMap<>();
        before.forEach(row -> earlier.put(identity.apply(row), row));
        return now.stream()
                .map(row -> new Change<>(earlier.get(identity.apply(row)), row, seconds))
                .toList();
    }

    /** One row at both ends of the interval. A row that is new counts from zero. */
    private record Change<T>(@Nullable T before, T now, double seconds) {
        long of(ToLongFunction<T> counter) {
            return counter.applyAsLong(now) - (before == null ? 0 : counter.applyAsLong(before));
        }

        double rate(ToLongFunction<T> counter) {
            return of(counter) / seconds;
        }
    }
}
