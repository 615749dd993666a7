package org.nexq.internal.router.calls;

import java.util.Arrays;
import org.nexq.internal.control.Registration;
import org.nexq.internal.status.FrontStatus;

/** The counts and latencies of one method. */
final class MethodStats {
    private static final long[] BOUNDS_NS =
            FrontStatus.LATENCY_BOUNDS_NS.stream().mapToLong(Long::longValue).toArray();

    private final long[] buckets = new long[BOUNDS_NS.length + 1];
    private long calls;
    private long errors;
    private long faults;
    private long latencyNs;
    private long handlerNs;
    private int pending;
    private int running;

    void received() {
        pending++;
    }

    void running(int change) {
        running += change;
    }

    void ran(long elapsedNs) {
        handlerNs += Math.max(0, elapsedNs);
    }

    void answered(long elapsedNs, boolean failed, boolean fault) {
        pending--;
        calls++;
        errors += failed ? 1 : 0;
        faults += fault ? 1 : 0;
        latencyNs += elapsedNs;
        int bucket = 0;
        while (bucket < BOUNDS_NS.length && elapsedNs > BOUNDS_NS[bucket]) {
            bucket++;
        }
        buckets[bucket]++;
    }

    boolean used() {
        return calls > 0 || pending > 0;
    }

    FrontStatus.Method status(String game, Registration.Method method, String pool) {
        return new FrontStatus.Method(
                game,
                method.protocol(),
                method.method(),
                RouteTable.name(method),
                pool,
                calls,
                errors,
                faults,
                pending,
                running,
                handlerNs,
                latencyNs,
                Arrays.stream(buckets).boxed().toList());
    }
}
