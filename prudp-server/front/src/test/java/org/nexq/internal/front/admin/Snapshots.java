package org.nexq.internal.front.admin;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.Metric;
import org.nexq.internal.status.WorkerState;

/** Made-up snapshots. */
final class Snapshots {
    private static final long MS = 1_000_000;

    private Snapshots() {}

    /**
     * A front that has run for some seconds. In each, 100 Sleep calls held a thread for 40 ms, and 1,000 Echo calls
     * waited 200 ms for one, while the backlog grew by 10.
     */
    static FrontStatus overloaded(int seconds, Metric... fromPlugins) {
        return new FrontStatus(
                new FrontStatus.Front(
                        41, "1.2.3", seconds * 1000L, true, false, 12, 10, 10 * seconds, 0, seconds * 250 * MS, 1),
                List.of(new FrontStatus.Game("", 12, 10, 10 * seconds, 1100L * seconds, 0, 0, false, List.of())),
                List.of(worker(42, seconds, fromPlugins)),
                List.of(new FrontStatus.Pool(
                        "default",
                        10 * seconds,
                        200 * MS,
                        0,
                        0,
                        1100L * seconds,
                        0,
                        seconds * 1100 * 200 * MS,
                        0,
                        0,
                        0)),
                List.of(method("Game.Echo", 1000L * seconds, 0, 0), method("Game.Sleep", 100L * seconds, 4, 40)),
                List.of(),
                List.of(),
                List.of(),
                null);
    }

    static FrontStatus.Worker worker(long pid, int seconds, Metric... metrics) {
        return new FrontStatus.Worker(
                pid,
                "default",
                WorkerState.READY,
                1,
                4,
                4,
                4,
                1100L * seconds,
                0,
                0,
                0,
                0,
                seconds * 500 * MS,
                1,
                List.of(metrics),
                null);
    }

    /** All of its calls took between 100 and 250 ms. */
    static FrontStatus.Method method(String name, long calls, int running, long handlerMs) {
        List<Long> buckets = new ArrayList<>(Collections.nCopies(FrontStatus.LATENCY_BOUNDS_NS.size() + 1, 0L));
        buckets.set(FrontStatus.LATENCY_BOUNDS_NS.indexOf(250 * MS), calls);
        return new FrontStatus.Method(
                "",
                1,
                name.length(),
                name,
                "default",
                calls,
                0,
                0,
                running + 5,
                running,
                calls * handlerMs * MS,
                calls * (200 + handlerMs) * MS,
                buckets);
    }

    static FrontStatus with(FrontStatus status, List<FrontStatus.Worker> workers, List<FrontStatus.Method> methods) {
        return new FrontStatus(
                status.front(),
                status.games(),
                workers,
                status.pools(),
                methods,
                List.of(),
                List.of(),
                List.of(),
                null);
    }
}
