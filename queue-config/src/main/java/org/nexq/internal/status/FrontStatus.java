package org.nexq.internal.status;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.model.Game;

/**
 * A snapshot of the front and its workers. Counts and sums run from the start of their process.
 *
 * @param storeOutage why a serving worker cannot use the store, or null. It leaves {@link Front#ready} as it is, since
 *     logins and other calls need no store.
 */
public record FrontStatus(
        Front front,
        List<Game> games,
        List<Worker> workers,
        List<Pool> pools,
        List<Method> methods,
        List<Metric> metrics,
        List<Note> notes,
        List<Node> nodes,
        @Nullable String storeOutage) {

    /** What operators are shown as ready: all can be served, also what needs the store. */
    public boolean servesAll() {
        return front.ready() && storeOutage == null;
    }

    public boolean hasNamedGames() {
        return games.stream().anyMatch(game -> !game.name().isEmpty());
    }

    /** A sentence about the games that take no logins, if there are any. */
    public Optional<String> maintenance() {
        List<String> names =
                games.stream().filter(Game::maintenance).map(Game::name).toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of("Maintenance is on" + (names.contains("") ? "" : " in " + String.join(", ", names))
                        + ", so logins are refused.");
    }

    public List<Outage> outages() {
        return games.stream().flatMap(game -> game.outages().stream()).toList();
    }

    /** A line for each outage, which names the games that have it. */
    public static List<String> describe(List<Outage> outages) {
        Map<String, List<String>> games = new LinkedHashMap<>();
        outages.forEach(outage -> games.computeIfAbsent(outage.plugin + ": " + outage.reason, text -> new ArrayList<>())
                .add(outage.game));
        return games.entrySet().stream()
                .map(each -> each.getKey()
                        + (each.getValue().contains("") ? "" : " (" + String.join(", ", each.getValue()) + ")"))
                .toList();
    }

    /** This snapshot with the figures of one game alone. Those of the workers and pools are all games'. */
    public FrontStatus of(Game game) {
        Front own = new Front(
                front.pid,
                front.version,
                front.uptimeMs,
                front.ready,
                front.draining,
                game.connections,
                game.online,
                game.waiting,
                front.waitingEvents,
                front.cpuNs,
                front.heapBytes);
        List<Method> called =
                methods.stream().filter(method -> method.game.equals(game.name)).toList();
        return new FrontStatus(own, List.of(game), workers, pools, called, metrics, notes, nodes, storeOutage);
    }

    /** The upper bounds of {@link Method#latencyBuckets}; one more bucket holds the rest. */
    public static final List<Long> LATENCY_BOUNDS_NS = Stream.of(
                    100L,
                    250L,
                    500L,
                    1_000L,
                    2_500L,
                    5_000L,
                    10_000L,
                    25_000L,
                    50_000L,
                    100_000L,
                    250_000L,
                    500_000L,
                    1_000_000L,
                    2_500_000L,
                    5_000_000L,
                    10_000_000L,
                    30_000_000L)
            .map(TimeUnit.MICROSECONDS::toNanos)
            .toList();

    /**
     * The front itself.
     *
     * @param ready every pool has an active worker, and the front is neither stopping nor without its lease
     * @param draining it has been taken out of login's rotation
     * @param connections auth and secure
     * @param online players with a secure connection to this node
     * @param waiting calls not yet given to a worker
     * @param waitingEvents events not yet given to a worker
     */
    public record Front(
            long pid,
            String version,
            long uptimeMs,
            boolean ready,
            boolean draining,
            int connections,
            int online,
            int waiting,
            int waitingEvents,
            long cpuNs,
            long heapBytes) {}

    /**
     * One game. A server without {@code games} has one, whose name is empty.
     *
     * @param calls calls answered, of which {@code errors} failed, and of those {@code faults} by the server's fault
     */
    public record Game(
            String name,
            int connections,
            int online,
            int waiting,
            long calls,
            long errors,
            long faults,
            boolean maintenance,
            List<Outage> outages) {}

    /** A service that one of a game's plugins depends on and cannot reach. */
    public record Outage(String game, String plugin, String reason) {}

    /**
     * A registered worker.
     *
     * @param busyThreads the blocking calls and events among {@code inFlight}
     * @param calls calls ended, of which {@code errors} failed
     * @param queueDelayNs summed over those calls: the wait for a worker, and then in the lane
     * @param latencyNs summed over those calls, from arrival to answer
     * @param repliesWaiting messages in its return queue that the front has yet to read
     */
    public record Worker(
            long pid,
            String pool,
            WorkerState state,
            int generation,
            int threads,
            int inFlight,
            int busyThreads,
            long calls,
            long errors,
            long queueDelayNs,
            long latencyNs,
            long repliesWaiting,
            long cpuNs,
            long heapBytes,
            List<Metric> metrics,
            @Nullable RunningCall oldestCall) {}

    /** A call that a worker holds, and for how long it has. */
    public record RunningCall(String game, String method, long heldNs) {}

    /**
     * A pool.
     *
     * @param waiting calls and events that wait for a worker with room; more workers would help them
     * @param oldestWaitNs how long the first of them has waited
     * @param waitingInGroups those that wait for a serial group, which more workers would not help
     * @param oldestGroupWaitNs how long the first of those has waited
     * @param calls calls ended on a worker, with {@code errors}, {@code queueDelayNs} and {@code latencyNs} as for one
     * @param refused calls refused for overload
     * @param busyThreadNs the time that ended calls and events held handler threads
     */
    public record Pool(
            String name,
            int waiting,
            long oldestWaitNs,
            int waitingInGroups,
            long oldestGroupWaitNs,
            long calls,
            long errors,
            long queueDelayNs,
            long latencyNs,
            long refused,
            long busyThreadNs) {}

    /**
     * A method that has been called. Every answer counts, the front's own refusals and timeouts too.
     *
     * @param name such as {@code Diagnostics.Echo}
     * @param faults the errors that are the server's fault, and neither the caller's nor a handler's choice
     * @param pending calls received and not yet answered
     * @param running calls that a worker holds
     * @param handlerNs summed over the calls that have ended on a worker: their latency less their waits
     * @param latencyBuckets calls in each bucket of {@link #LATENCY_BOUNDS_NS}, not cumulative
     */
    public record Method(
            String game,
            int protocol,
            int method,
            String name,
            String pool,
            long calls,
            long errors,
            long faults,
            int pending,
            int running,
            long handlerNs,
            long latencyNs,
            List<Long> latencyBuckets) {}

    /** Something recent, oldest first, that happened {@code count} times. The text may hold players' text. */
    public record Note(long atMs, Topic topic, String text, long count) {
        public enum Topic {
            SCALING,
            RESTART,
            RELOAD,
            ERROR,
            CLUSTER
        }
    }

    /**
     * A node of the cluster. Its {@code state} is {@code ready}, {@code starting}, {@code draining} or {@code silent}.
     */
    public record Node(String name, boolean self, String state, String address, int online) {}
}
