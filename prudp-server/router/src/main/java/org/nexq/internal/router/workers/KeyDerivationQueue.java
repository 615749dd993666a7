package org.nexq.internal.router.workers;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.kerberos.KeyDeriver;
import org.nexq.internal.router.calls.AddressRate;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.ThreadDemand;
import org.nexq.internal.status.Metric;

/**
 * The one queue for deriving keys from passwords, which takes a core for milliseconds. A worker derives several keys
 * together on one core, and one core is left to the front. Each waiter holds a handler thread, so the threads for
 * {@link ThreadDemand#LOGIN} and {@link ThreadDemand#HPP} bound its length.
 */
final class KeyDerivationQueue {
    /** A worker that has not finished by then has stalled, and must not hold the others up. */
    private static final long MAX_GRANT_NS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Request(
            WorkerHandle worker,
            long queryId,
            int slot,
            @Nullable CallTask call,
            long sequence) {
        boolean abandoned() {
            return call != null && call.isAbandoned(sequence);
        }
    }

    private record Grant(WorkerHandle worker, long sinceNs) {}

    private final int cores;
    private final AddressRate hppRate;

    /** By game, and the games take turns. */
    private final Map<Integer, ArrayDeque<Request>> waiting = new LinkedHashMap<>();

    private final List<Grant> grants = new ArrayList<>();
    private long granted;
    private long refused;

    KeyDerivationQueue(LimitsConfig limits, int cores, long nowNs) {
        this.cores = Math.max(1, cores - 1);
        hppRate = new AddressRate(limits.loginsPerMinute(), limits.exemptLoopback(), nowNs);
    }

    /** A login has counted against its address already. An HPP request counts only if it needs a key derived. */
    void begin(WorkerHandle worker, int game, long queryId, int slot, long nowNs) {
        Request request = request(worker, queryId, slot);
        CallTask call = request.call();
        if (call != null
                && call.endpoint() == Endpoint.HPP
                && !hppRate.allow(call.requester().peer().address().getAddress(), nowNs)) {
            answer(request, false);
        } else {
            waiting.computeIfAbsent(game, none -> new ArrayDeque<>()).add(request);
            advance(nowNs);
        }
    }

    void end(WorkerHandle worker, long nowNs) {
        grants.stream().filter(grant -> grant.worker() == worker).findFirst().ifPresent(grants::remove);
        advance(nowNs);
    }

    void advance(long nowNs) {
        grants.removeIf(grant -> grant.worker().lost || nowNs - grant.sinceNs() > MAX_GRANT_NS);
        while (!waiting.isEmpty()) {
            Map.Entry<Integer, ArrayDeque<Request>> first =
                    waiting.entrySet().iterator().next();
            if (!hasRoom(first.getValue().element().worker())) {
                return;
            }
            int game = first.getKey();
            ArrayDeque<Request> ofGame = Objects.requireNonNull(waiting.remove(game));
            Request next = ofGame.remove();
            if (!ofGame.isEmpty()) {
                waiting.put(game, ofGame);
            }
            boolean wanted = !next.worker().lost && !next.abandoned();
            if (wanted) {
                grants.add(new Grant(next.worker(), nowNs));
            }
            answer(next, wanted);
        }
    }

    /** Writes the requests that wait. Grants are too short to matter. */
    void save(EnvelopeWriter out, List<WorkerHandle> workers) {
        out.list(
                waiting.entrySet(),
                (o, game) -> o.integer(game.getKey())
                        .list(
                                game.getValue().stream()
                                        .filter(request -> workers.contains(request.worker()))
                                        .toList(),
                                (each, request) -> each.integer(workers.indexOf(request.worker()))
                                        .number(request.queryId())
                                        .integer(request.slot())));
    }

    void load(EnvelopeReader in, IntUnaryOperator successors, List<WorkerHandle> workers) {
        in.forEach(() -> {
            int game = successors.applyAsInt(in.integer());
            in.forEach(() -> waiting.computeIfAbsent(game, none -> new ArrayDeque<>())
                    .add(request(workers.get(in.integer()), in.number(), in.integer())));
        });
    }

    private static Request request(WorkerHandle worker, long queryId, int slot) {
        CallTask call = slot >= 0 && worker.taskIn(slot) instanceof CallTask running ? running : null;
        return new Request(worker, queryId, slot, call, call == null ? 0 : call.sequence());
    }

    private boolean hasRoom(WorkerHandle worker) {
        long own = grants.stream().filter(grant -> grant.worker() == worker).count();
        return own > 0
                ? own < KeyDeriver.MAX_BATCH
                : grants.stream().map(Grant::worker).distinct().count() < cores;
    }

    void report(List<Metric> metrics) {
        String help = "Requests for a core to derive a key on.";
        metrics.add(Metric.counter("nexq_key_derivations_total", help, granted).with("outcome", "granted"));
        metrics.add(Metric.counter("nexq_key_derivations_total", help, refused).with("outcome", "refused"));
    }

    private void answer(Request request, boolean grant) {
        granted += grant ? 1 : 0;
        refused += grant ? 0 : 1;
        request.worker().tell(new ToWorker.Answered(request.queryId(), new QueryAnswer.Granted(grant)));
    }
}
