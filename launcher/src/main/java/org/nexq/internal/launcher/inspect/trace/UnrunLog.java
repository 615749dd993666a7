package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.UnrunCall;
import org.nexq.internal.lane.UnrunCallTail;
import org.nexq.model.ResultCode;

/** The calls that the front answered itself. */
final class UnrunLog implements ExchangeLog {
    private final UnrunCallTail tail;
    private final TraceClock clock;
    private final Deque<Ended> ended = new ArrayDeque<>();

    UnrunLog(Path lanes, TraceClock clock) {
        tail = new UnrunCallTail(lanes);
        this.clock = clock;
    }

    /** Takes in the calls that have been written since the last time. */
    void refresh() throws IOException {
        for (UnrunCall call : tail.poll()) {
            String cut =
                    call.length() > call.body().length ? "; its " + call.length() + " bytes are kept only in part" : "";
            Exchange exchange = new Exchange(
                    call.ended().minusNanos(call.waitedNs()),
                    Duration.ZERO,
                    Duration.ofNanos(call.waitedNs()),
                    null,
                    new Exchange.Call(
                            call.game(), call.peer(), call.protocol(), call.method(), call.sentName(), call.body(), 0),
                    new Exchange.Failed(new ResultCode(call.error()), call.reason() + cut));
            ended.add(new Ended(exchange, clock.nanoTime(call.ended())));
        }
    }

    @Override
    public @Nullable Ended peek() {
        return ended.peek();
    }

    @Override
    public Exchange take() {
        return ended.remove().exchange();
    }
}
