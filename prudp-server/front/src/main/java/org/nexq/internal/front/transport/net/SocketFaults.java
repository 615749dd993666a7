package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.handler.ssl.NotSslRecordException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import javax.net.ssl.SSLException;
import org.nexq.internal.status.ClientFailure;

/** A count of each {@link SocketFault}, kept from any thread. Junk is counted here and never logged. */
public final class SocketFaults {
    private final AtomicLongArray counts = new AtomicLongArray(SocketFault.values().length);

    final FailureSample sample;

    public SocketFaults(FailureSample sample) {
        this.sample = sample;
    }

    /** Counts a TLS handshake that failed, and keeps its reason. */
    void countBadTls(Channel socket, Throwable thrown) {
        count(SocketFault.BAD_TLS);
        Throwable cause =
                thrown instanceof SSLException ? thrown : Objects.requireNonNullElse(thrown.getCause(), thrown);
        // This one's message is a dump of what the client sent.
        String reason = cause instanceof NotSslRecordException ? "" : String.valueOf(cause.getMessage());
        sample.add(ClientFailure.Kind.TLS, SocketLimiter.playerOf(socket), reason);
    }

    void count(SocketFault fault) {
        count(fault, 1);
    }

    void count(SocketFault fault, int times) {
        counts.addAndGet(fault.ordinal(), times);
    }

    long get(SocketFault fault) {
        return counts.get(fault.ordinal());
    }
}
