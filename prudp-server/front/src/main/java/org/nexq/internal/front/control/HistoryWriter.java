package org.nexq.internal.front.control;

import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.HistoryConfig;
import org.nexq.internal.control.Action;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.HistoryEntry;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.OperationTask;
import org.nexq.internal.router.calls.TokenBuckets;
import org.nexq.internal.router.sessions.History;
import org.nexq.internal.status.Metric;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Collects the history, and has a worker write it in batches. No call waits for that, and entries outlast a worker or
 * an outage of the store.
 */
public final class HistoryWriter {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryWriter.class);
    private static final int MAX_WAITING = 50_000;

    /** Few enough to hold SQLite's writer for only some milliseconds. */
    private static final int BATCH = 1000;

    private static final long DELAY_NS = TimeUnit.SECONDS.toNanos(1);
    private static final long PRUNE_NS = TimeUnit.MINUTES.toNanos(10);
    private static final long HOUR_NS = TimeUnit.HOURS.toNanos(1);

    private static final int ATTEMPTS = 3;

    private record Flush(long upToId, Runnable then) {}

    private final boolean enabled;
    private final long nodeBits;
    private final ArrayDeque<HistoryEntry> waiting = new ArrayDeque<>();
    private final List<Flush> flushes = new ArrayList<>();
    private final Map<String, History> games = new HashMap<>();
    private final TokenBuckets buckets = new TokenBuckets();

    /** It is sent again unchanged until it is written, so that a worker can tell whether it has been. */
    private List<HistoryEntry> batch = List.of();

    private boolean writing;
    private int failures;
    private long lastId;
    private long dueNs;
    private long dropped;

    public HistoryWriter(HistoryConfig config, RandomGenerator random, long nowNs) {
        enabled = !config.keep().isZero();
        nodeBits = random.nextLong(1 << HistoryEntry.NODE_BITS);
        dueNs = nowNs;
    }

    public History of(GameConfig game) {
        return games.computeIfAbsent(game.name(), name -> newHistory(game));
    }

    private History newHistory(GameConfig game) {
        if (!enabled) {
            return (pid, type, lobby, details) -> {};
        }
        return new LimitedHistory(
                (pid, type, lobby, details) -> add(game.storedName(), pid, type, lobby, "", details), () -> dropped++);
    }

    /** HPP has no connections, so a player's requests from one address are noted once an hour. */
    void noteHpp(GameConfig game, long pid, InetSocketAddress from) {
        var note = new FrontQuery.Acquire(game.name() + " " + from.getAddress().getHostAddress(), pid, 1, 1, HOUR_NS);
        if (enabled && buckets.tryAcquire(0, note, System.nanoTime())) {
            of(game).connected(new Peer(0, 0, pid, Endpoint.HPP, 0, from));
        }
    }

    void add(Action action) {
        if (enabled) {
            add(action.game(), action.pid(), action.type(), 0, action.operator(), action.details());
        }
    }

    /** Runs the action once all entries so far are written, or an attempt at that has failed. */
    public void flush(Runnable then) {
        if (waiting.isEmpty() && batch.isEmpty()) {
            then.run();
        } else {
            flushes.add(new Flush(lastId, then));
            dueNs = System.nanoTime();
        }
    }

    public long nextDeadlineNs() {
        return writing ? Long.MAX_VALUE : dueNs;
    }

    public void turn(CallDispatcher calls, long nowNs) {
        if (writing || nowNs < dueNs) {
            return;
        } else if (!calls.canOperate()) {
            endFlushes(Long.MAX_VALUE);
            dueNs = nowNs + DELAY_NS;
            return;
        }
        if (batch.isEmpty()) {
            batch = Stream.generate(waiting::remove)
                    .limit(Math.min(BATCH, waiting.size()))
                    .toList();
        }
        writing = true;
        calls.operate(new Operation.WriteHistory(batch), this::written, nowNs);
    }

    /** Whether no batch is with a worker, and no command waits for one. */
    public boolean isQuiet() {
        return !writing && flushes.isEmpty();
    }

    public void save(EnvelopeWriter out, Config config) {
        out.number(lastId).list(batch, EnvelopeWriter::value).list(waiting, EnvelopeWriter::value);
        buckets.save(out);
        out.list(
                enabled ? config.hosted() : List.of(),
                (o, game) -> ((LimitedHistory) of(game)).save(o.text(game.storedName())));
    }

    public void load(EnvelopeReader in, Config config) {
        lastId = in.number();
        batch = in.list(each -> each.value(HistoryEntry.class));
        in.forEach(() -> waiting.add(in.value(HistoryEntry.class)));
        buckets.load(in, IntUnaryOperator.identity());
        in.forEach(() -> {
            String name = in.text();
            History present = config.hosted().stream()
                    .filter(game -> enabled && game.storedName().equals(name))
                    .findAny()
                    .map(this::of)
                    .orElseGet(() -> new LimitedHistory((pid, type, lobby, details) -> {}, () -> {}));
            ((LimitedHistory) present).load(in);
        });
    }

    Metric metric() {
        return Metric.counter("nexq_history_dropped_total", "Entries left out of the history.", dropped);
    }

    private void add(String game, long pid, String type, long lobby, String operator, Map<String, String> details) {
        if (waiting.size() >= MAX_WAITING && operator.isEmpty()) {
            dropped++;
            return;
        }
        lastId = Math.max(lastId + (1 << HistoryEntry.NODE_BITS), HistoryEntry.firstIdAt(Instant.now()) | nodeBits);
        waiting.add(new HistoryEntry(lastId, game, pid, type, lobby, operator, details));
        dueNs = Math.min(dueNs, System.nanoTime() + DELAY_NS);
    }

    private void written(OperationTask.Outcome outcome) {
        writing = false;
        long nowNs = System.nanoTime();
        failures += outcome.result().equals(ResultCode.CORE_EXCEPTION) ? 1 : 0;
        if (outcome.result().isError() && failures < ATTEMPTS) {
            dueNs = nowNs + DELAY_NS;
            endFlushes(Long.MAX_VALUE);
            return;
        } else if (outcome.result().isError() && !batch.isEmpty()) {
            LOG.error("Gave up on {} entries of the history after {} attempts.", batch.size(), ATTEMPTS);
            dropped += batch.size();
        }
        failures = 0;
        batch = List.of();
        endFlushes(waiting.isEmpty() ? Long.MAX_VALUE : waiting.element().id());
        boolean behind = waiting.size() >= BATCH || !flushes.isEmpty() || outcome.body().length > 0;
        dueNs = nowNs + (behind ? 0 : waiting.isEmpty() ? PRUNE_NS : DELAY_NS);
    }

    private void endFlushes(long beforeId) {
        List<Flush> ended =
                flushes.stream().filter(flush -> flush.upToId < beforeId).toList();
        flushes.removeAll(ended);
        ended.forEach(flush -> flush.then.run());
    }
}
