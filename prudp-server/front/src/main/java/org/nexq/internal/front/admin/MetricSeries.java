package org.nexq.internal.front.admin;

import static org.nexq.internal.status.Metric.counter;
import static org.nexq.internal.status.Metric.gauge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.WorkerState;

/** Names the counters and gauges in a snapshot. */
final class MetricSeries {
    private static final double NS_PER_S = 1e9;

    /**
     * A worker's label is the lowest number that was free in its pool: with process ids as labels, the number of series
     * would grow without limit.
     */
    private final Map<Long, WorkerLabel> labels = new HashMap<>();

    private record WorkerLabel(String pool, int number) {}

    List<Metric> of(FrontStatus status) {
        List<Metric> all = new ArrayList<>(front(status));
        all.addAll(status.metrics());
        for (FrontStatus.Game game : status.games()) {
            game(game).forEach(metric -> all.add(metric.in(game.name())));
        }
        for (FrontStatus.Pool pool : status.pools()) {
            pool(pool, status.workers()).forEach(metric -> all.add(metric.with("pool", pool.name())));
        }
        for (FrontStatus.Method method : status.methods()) {
            method(method)
                    .forEach(metric ->
                            all.add(metric.with("method", method.name()).in(method.game())));
        }
        labels.keySet()
                .retainAll(
                        status.workers().stream().map(FrontStatus.Worker::pid).toList());
        for (FrontStatus.Worker worker : status.workers()) {
            String number = String.valueOf(labels.computeIfAbsent(worker.pid(), pid -> freeLabel(worker.pool()))
                    .number());
            Stream.concat(worker(worker).stream(), worker.metrics().stream())
                    .forEach(metric ->
                            all.add(metric.withOwn("pool", worker.pool()).withOwn("worker", number)));
        }
        for (FrontStatus.Node node : status.nodes()) {
            all.add(gauge("nexq_cluster_nodes", "Nodes that this one knows of.", 1)
                    .with("state", node.state()));
        }
        return all;
    }

    private WorkerLabel freeLabel(String pool) {
        return Stream.iterate(0, number -> number + 1)
                .map(number -> new WorkerLabel(pool, number))
                .filter(label -> !labels.containsValue(label))
                .findFirst()
                .orElseThrow();
    }

    private static List<Metric> front(FrontStatus status) {
        FrontStatus.Front front = status.front();
        return List.of(
                gauge(
                        "nexq_ready",
                        "1 while every pool has an active worker and the store is available.",
                        status.servesAll() ? 1 : 0),
                gauge(
                        "nexq_store_available",
                        "0 while a worker cannot use the store.",
                        status.storeOutage() == null ? 1 : 0),
                gauge("nexq_build_info", "Always 1. Its label is the version of NexQ.", 1)
                        .with("version", front.version()),
                gauge("nexq_uptime_seconds", "Time since the front started.", front.uptimeMs() / 1e3),
                gauge("nexq_waiting_events", "Events not yet given to a worker.", front.waitingEvents()),
                counter("nexq_front_cpu_seconds_total", "CPU time of the front.", front.cpuNs() / NS_PER_S),
                gauge("nexq_front_heap_bytes", "Heap in use in the front.", front.heapBytes()));
    }

    private static List<Metric> game(FrontStatus.Game game) {
        return List.of(
                gauge("nexq_connections", "Open connections, auth and secure.", game.connections()),
                gauge("nexq_players_online", "Players with a secure connection to this node.", game.online()),
                gauge("nexq_waiting_calls", "Calls not yet given to a worker.", game.waiting()),
                gauge(
                        "nexq_dependency_outages",
                        "Services that plugins depend on and cannot reach.",
                        game.outages().size()));
    }

    private static List<Metric> pool(FrontStatus.Pool pool, List<FrontStatus.Worker> workers) {
        List<Metric> metrics = new ArrayList<>(List.of(
                gauge("nexq_pool_waiting", "Calls and events that wait for a worker with room.", pool.waiting()),
                gauge("nexq_pool_waiting_in_groups", "Those that wait for a serial group.", pool.waitingInGroups()),
                gauge(
                        "nexq_pool_oldest_wait_seconds",
                        "The longest present wait.",
                        Math.max(pool.oldestWaitNs(), pool.oldestGroupWaitNs()) / NS_PER_S),
                counter("nexq_pool_refused_total", "Calls refused for overload.", pool.refused())));
        for (WorkerState state : List.of(WorkerState.STARTING, WorkerState.READY, WorkerState.DRAINING)) {
            long count = workers.stream()
                    .filter(worker ->
                            worker.pool().equals(pool.name()) && worker.state().phase() == state)
                    .count();
            metrics.add(gauge("nexq_workers", "Registered workers.", count).with("state", state.toString()));
        }
        return metrics;
    }

    private static List<Metric> worker(FrontStatus.Worker worker) {
        return List.of(
                counter("nexq_worker_calls_total", "Calls that the worker has ended.", worker.calls()),
                gauge("nexq_worker_in_flight", "Calls and events that the worker holds.", worker.inFlight()),
                gauge("nexq_worker_threads", "Its handler threads.", worker.threads()),
                gauge("nexq_worker_busy_threads", "Handler threads in use.", worker.busyThreads()),
                gauge("nexq_worker_replies_waiting", "Unread messages from it.", worker.repliesWaiting()),
                counter("nexq_worker_cpu_seconds_total", "CPU time of the worker.", worker.cpuNs() / NS_PER_S),
                gauge("nexq_worker_heap_bytes", "Heap in use in the worker.", worker.heapBytes()));
    }

    private static List<Metric> method(FrontStatus.Method method) {
        return List.of(
                counter("nexq_calls_total", "Calls answered, with success or not.", method.calls()),
                counter("nexq_call_errors_total", "Calls answered with an error.", method.errors()),
                counter("nexq_call_faults_total", "The errors that are the server's fault.", method.faults()),
                counter("nexq_handler_seconds_total", "Time spent in the handler.", method.handlerNs() / NS_PER_S),
                gauge("nexq_calls_pending", "Calls received and not yet answered.", method.pending()));
    }
}
