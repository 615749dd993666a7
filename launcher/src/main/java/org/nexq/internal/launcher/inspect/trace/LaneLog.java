package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.MalformedEnvelopeException;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToFront;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.Direction;
import org.nexq.internal.lane.LaneException;
import org.nexq.internal.lane.LaneTail;
import org.nexq.model.ResultCode;

/** Pairs the requests of one lane with their results, in the order in which they ended. */
final class LaneLog implements ExchangeLog, AutoCloseable {
    /**
     * More calls than a worker can hold. This many are open only when their results have been deleted from the lane.
     */
    private static final int MAX_OPEN = 16_384;

    private static final Exchange.Failed TIMED_OUT =
            new Exchange.Failed(ResultCode.CORE_TIMEOUT, "the deadline passed");
    private static final Exchange.Failed ABORTED =
            new Exchange.Failed(ResultCode.CORE_OPERATION_ABORTED, "the worker was lost");

    private record Message(long timestampNs, byte[] bytes) {
        EnvelopeReader reader() {
            return new EnvelopeReader().wrap(bytes, 0, bytes.length);
        }
    }

    private record Open(int slot, long sequence, long timestampNs, long waitedNs, Exchange.Cause cause) {}

    private final Cursor requests;
    private final Cursor returns;
    private final NavigableMap<Long, Open> open = new TreeMap<>();
    private final Deque<Ended> ended = new ArrayDeque<>();
    private final TraceClock clock;
    private final List<String> games;
    private final boolean fromEarlierRun;
    private long lastSequence;
    private long lastRequestNs;
    /**
     * Results from before this time may have been deleted. An earlier call that lacks a result may still have ended
     * normally.
     */
    private long completeFromNs = Long.MIN_VALUE;

    private boolean finished;

    LaneLog(Path directory, TraceClock clock) throws IOException {
        this.clock = clock;
        requests = new Cursor(LaneTail.open(directory, Direction.REQUEST));
        games = requests.tail.games();
        fromEarlierRun = requests.tail.isFromEarlierRun();
        if (!fromEarlierRun) {
            clock.calibrate(requests.tail);
        }
        returns = new Cursor(LaneTail.open(directory, Direction.RETURN));
    }

    @Override
    public @Nullable Ended peek() throws IOException {
        while (ended.isEmpty() && !finished) {
            boolean closed = requests.tail.laneClosed();
            if (!stepUnlessDamaged()) {
                if (!closed) {
                    break;
                }
                finish(true);
            }
        }
        return ended.peek();
    }

    @Override
    public Exchange take() {
        return ended.remove().exchange();
    }

    /** Ends what the worker has started and not finished, and reads no further. */
    void finish(boolean serverRuns) {
        boolean lost = !serverRuns || requests.tail.laneClosed();
        long endNs = lost ? lastRequestNs : System.nanoTime();
        for (Open task : open.values()) {
            if (task.timestampNs() >= completeFromNs && requests.tail.hasStarted(task.slot(), task.sequence())) {
                end(task, endNs, lost ? ABORTED : new Exchange.Running());
            }
        }
        open.clear();
        finished = true;
        close();
    }

    /** Whether history was deleted before it could be read, since the last time that this was asked. */
    boolean missedSome() {
        boolean missedRequests = requests.takeMissed();
        return returns.takeMissed() || missedRequests;
    }

    @Override
    public void close() {
        requests.tail.close();
        returns.tail.close();
    }

    /** A crash of the machine may have left an earlier run's lane with only some of its pages. */
    private boolean stepUnlessDamaged() throws IOException {
        try {
            return step();
        } catch (IOException | LaneException | MalformedEnvelopeException e) {
            if (!fromEarlierRun) {
                throw e;
            }
            return false;
        }
    }

    /** Takes one message from the queue that is behind. A result never goes before its request. */
    private boolean step() throws IOException {
        Message back = returns.peek();
        Message request = requests.peek();
        if (back == null && request != null) {
            // The worker may have answered between the two looks, and then been given this request.
            back = returns.peek();
        }
        if (back != null && returns.resumed) {
            returns.resumed = false;
            completeFromNs = back.timestampNs();
        } else if (returns.resumed) {
            completeFromNs = Long.MAX_VALUE;
        }
        if (request != null && (back == null || request.timestampNs() <= back.timestampNs() || isEarly(back))) {
            onRequest(requests.take());
        } else if (back != null) {
            onReturn(returns.take());
        }
        return request != null || back != null;
    }

    private boolean isEarly(Message back) {
        EnvelopeReader in = back.reader();
        return in.value(EnvelopeKind.class) == EnvelopeKind.RESULT
                && new ResultEnvelope().read(in).sequence() > lastSequence;
    }

    private void onRequest(Message message) {
        lastRequestNs = message.timestampNs();
        EnvelopeReader in = message.reader();
        if (in.value(EnvelopeKind.class) == EnvelopeKind.CALL) {
            CallEnvelope call = new CallEnvelope().read(in);
            byte[] body = slice(call.array(), call.bodyOffset(), call.bodyLength());
            begin(
                    call.slot(),
                    call.sequence(),
                    call.waitedNs(),
                    new Exchange.Call(
                            games.get(call.game()), call.peer(), call.protocol(), call.method(), "", body, 0));
            return;
        }
        ToWorker other = in.value(ToWorker.class);
        if (other instanceof ToWorker.RunEvent event) {
            begin(
                    event.slot(),
                    event.sequence(),
                    0,
                    new Exchange.PluginEvent(games.get(event.game()), event.plugin(), event.event()));
        } else if (other instanceof ToWorker.Recover recover) {
            lastSequence = recover.sequence();
        } else if (other instanceof ToWorker.Operate operate) {
            lastSequence = operate.sequence();
        } else if (other instanceof ToWorker.Interrupt interrupt) {
            Open task = open.remove(interrupt.sequence());
            if (task != null) {
                end(task, message.timestampNs(), TIMED_OUT);
            }
        }
    }

    private void onReturn(Message message) {
        EnvelopeReader in = message.reader();
        if (in.value(EnvelopeKind.class) == EnvelopeKind.RESULT) {
            ResultEnvelope result = new ResultEnvelope().read(in);
            Open task = open.remove(result.sequence());
            if (task != null) {
                end(task, message.timestampNs(), outcomeOf(result));
            }
            return;
        }
        ToFront other = in.value(ToFront.class);
        if (other instanceof ToFront.Ask ask && ask.query() instanceof FrontQuery.Admit admit) {
            noteLogin(admit);
        } else if (other instanceof ToFront.Apply apply) {
            onDetachedEffects(message, apply.game(), apply.effects());
        } else if (other instanceof ToFront.EndCommit commit && commit.confirmed()) {
            onDetachedEffects(message, commit.id().game(), commit.effects());
        }
    }

    private void noteLogin(FrontQuery.Admit admit) {
        for (Open task : open.descendingMap().values()) {
            if (task.slot() == admit.slot() && task.cause() instanceof Exchange.Call call) {
                open.put(
                        task.sequence(),
                        new Open(
                                task.slot(),
                                task.sequence(),
                                task.timestampNs(),
                                task.waitedNs(),
                                call.asLoginOf(admit.pid())));
                return;
            }
        }
    }

    private void onDetachedEffects(Message message, int game, List<Effect> effects) {
        Open own = new Open(0, 0, message.timestampNs(), 0, new Exchange.Unprompted(games.get(game)));
        end(own, message.timestampNs(), new Exchange.Success(new byte[0], List.copyOf(effects)));
    }

    private void begin(int slot, long sequence, long waitedNs, Exchange.Cause cause) {
        lastSequence = sequence;
        open.put(sequence, new Open(slot, sequence, lastRequestNs, waitedNs, cause));
        if (open.size() > MAX_OPEN) {
            open.pollFirstEntry();
        }
    }

    private void end(Open task, long endNs, Exchange.Outcome outcome) {
        LaneTail lane = requests.tail;
        Duration duration = Duration.ofNanos(Math.max(0, endNs - task.timestampNs()));
        Instant time = fromEarlierRun ? lane.wallTime(task.timestampNs()) : clock.wallTime(lane, task.timestampNs());
        Exchange exchange = new Exchange(
                time, Duration.ofNanos(task.waitedNs()), duration, lane.workerPid(), task.cause(), outcome);
        ended.add(new Ended(
                exchange, fromEarlierRun ? clock.nanoTime(exchange.end()) : task.timestampNs() + duration.toNanos()));
    }

    private static Exchange.Outcome outcomeOf(ResultEnvelope result) {
        return result.failed()
                ? new Exchange.Failed(new ResultCode(result.error()), result.cause())
                : new Exchange.Success(
                        slice(result.array(), result.bodyOffset(), result.bodyLength()), result.effects());
    }

    private static byte[] slice(byte[] bytes, int offset, int length) {
        return Arrays.copyOfRange(bytes, offset, offset + length);
    }

    /** A queue with one batch of look-ahead. */
    private static final class Cursor {
        final LaneTail tail;
        /** The next message is the first after a gap. */
        boolean resumed;

        private final Deque<Message> ahead = new ArrayDeque<>();
        private boolean begun;
        private boolean missed;

        Cursor(LaneTail tail) {
            this.tail = tail;
        }

        @Nullable
        Message peek() throws IOException {
            boolean more = ahead.isEmpty();
            while (more) {
                more = tail.poll(
                                (ns, bytes, offset, length) -> ahead.add(new Message(ns, slice(bytes, offset, length))))
                        && ahead.isEmpty();
            }
            if (tail.wasOvertaken()) {
                resumed = true;
                missed |= begun;
            }
            begun = true;
            return ahead.peek();
        }

        Message take() {
            return ahead.remove();
        }

        boolean takeMissed() {
            boolean was = missed;
            missed = false;
            return was;
        }
    }
}
