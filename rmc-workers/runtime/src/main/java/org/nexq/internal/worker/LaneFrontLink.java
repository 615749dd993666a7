package org.nexq.internal.worker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.engine.call.FrontLink;
import org.nexq.internal.envelope.CommitId;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.lane.Lane;

/** Carries queries and effects from any thread to the lane thread, in order, and the answers back. */
final class LaneFrontLink {
    /** Beyond this many unsent bytes, a plugin's thread that outruns the lane has to wait. */
    private static final int MAX_UNSENT_BYTES = 8 << 20;

    private static final QueryAnswer GONE = new QueryAnswer.Unavailable("the worker has left its front");

    private final Duration timeout;
    private final Queue<Message> unsent = new ConcurrentLinkedQueue<>();
    private final Semaphore room = new Semaphore(MAX_UNSENT_BYTES);
    private final Map<Long, CompletableFuture<QueryAnswer>> asked = new ConcurrentHashMap<>();
    private final AtomicLong lastQueryId = new AtomicLong();
    private volatile Runnable wakeLane = () -> {};
    private volatile @Nullable Lane lane;
    private volatile long workerId;
    private volatile boolean isolated;
    private volatile boolean closed;

    private record Message(byte[] envelope, int weight) {
        static Message of(ToFront message) {
            byte[] envelope = message.encode(new EnvelopeWriter()).toByteArray();
            return new Message(envelope, Math.min(envelope.length, MAX_UNSENT_BYTES));
        }
    }

    /** Takes how long a thread waits for the front at most. */
    LaneFrontLink(Duration timeout) {
        this.timeout = timeout;
    }

    FrontLink of(int game) {
        return new OfGame(game);
    }

    void activate(long id, Lane attached) {
        lane = attached;
        workerId = id;
    }

    void setIsolated(boolean isolated) {
        this.isolated = isolated;
    }

    /** Sends what may as well be lost, unless the lane is far behind. */
    void offer(ToFront message) {
        if (!closed) {
            Message encoded = Message.of(message);
            if (room.tryAcquire(encoded.weight())) {
                add(encoded);
            }
        }
    }

    /** For the few messages that cannot wait for room. */
    void sendNow(ToFront message) {
        unsent.add(new Message(Message.of(message).envelope(), 0));
    }

    void connect(Runnable wakeLane) {
        this.wakeLane = wakeLane;
    }

    boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    byte @Nullable [] poll() {
        Message message = unsent.poll();
        if (message == null) {
            return null;
        }
        room.release(message.weight());
        return message.envelope();
    }

    void answered(long queryId, QueryAnswer answer) {
        CompletableFuture<QueryAnswer> asker = asked.get(queryId);
        if (asker != null) {
            asker.complete(answer);
        }
    }

    /** Fails the queries that wait, and those to come. Effects are dropped from now on. */
    void close() {
        closed = true;
        asked.values().forEach(asker -> asker.complete(GONE));
        while (hasUnsent()) {
            poll();
        }
    }

    private void deliver(ToFront message) throws InterruptedException {
        if (!send(message) && !closed) {
            throw new IllegalStateException("The front has taken nothing from this worker for too long.");
        }
    }

    private boolean send(ToFront message) throws InterruptedException {
        Message encoded = Message.of(message);
        int weight = encoded.weight();
        // The untimed attempt lets a thread whose interrupt is pending send what it has already committed.
        if (closed || !(room.tryAcquire(weight) || room.tryAcquire(weight, timeout.toNanos(), TimeUnit.NANOSECONDS))) {
            return false;
        }
        add(encoded);
        return true;
    }

    private void add(Message message) {
        unsent.add(message);
        wakeLane.run();
    }

    private final class OfGame implements FrontLink {
        private final int game;

        OfGame(int game) {
            this.game = game;
        }

        @Override
        public QueryAnswer ask(FrontQuery query) throws InterruptedException {
            long id = lastQueryId.incrementAndGet();
            CompletableFuture<QueryAnswer> answer = new CompletableFuture<>();
            asked.put(id, answer);
            try {
                boolean sent = send(new ToFront.Ask(id, game, query));
                return sent ? answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS) : GONE;
            } catch (TimeoutException | ExecutionException e) {
                return new QueryAnswer.Unavailable("the front did not answer in time");
            } finally {
                asked.remove(id);
            }
        }

        @Override
        public void apply(List<Effect> effects) throws InterruptedException {
            deliver(new ToFront.Apply(game, effects));
        }

        @Override
        public void applyFor(int slot, List<Effect> effects) throws InterruptedException {
            deliver(new ToFront.ApplyFor(slot, game, effects));
        }

        @Override
        public long workerId() {
            return workerId;
        }

        @Override
        public boolean tryCommit(CommitId commit) {
            return Objects.requireNonNull(lane).tryCommit(commit.slot(), commit.sequence());
        }

        @Override
        public void endCommit(ToFront.EndCommit end) throws InterruptedException {
            deliver(end);
        }

        @Override
        public boolean isIsolated() {
            return isolated;
        }

        @Override
        public void tell(FrontQuery query) {
            sendNow(new ToFront.Ask(0, game, query));
            wakeLane.run();
        }
    }
}
