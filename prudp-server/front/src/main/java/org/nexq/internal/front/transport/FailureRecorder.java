package org.nexq.internal.front.transport;

import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.UnrunCall;
import org.nexq.internal.front.transport.net.FailureSample;
import org.nexq.internal.lane.UnrunCallLog;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.Drop;
import org.nexq.internal.prudp.packet.LittleEndian;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.TokenBuckets;
import org.nexq.internal.status.ClientFailure;
import org.nexq.model.ResultCode;

/**
 * Notes what goes wrong for one game's clients: a sample for {@code nexq doctor}, and refused calls for {@code nexq
 * trace}.
 */
public final class FailureRecorder {
    /**
     * One account or address may add this many refused calls to the trace in a burst, and as many again in each period.
     * The same number limits the KiB of their long bodies.
     */
    private static final int TRACED_CALLS = 200;

    private static final long TRACE_PERIOD_NS = TimeUnit.SECONDS.toNanos(20);
    private static final int KIB = 1024;
    private static final int MAX_DETAIL = 200;
    private static final int WITH_PARAM = 6;

    private final GameConfig game;
    private final FailureSample sample;
    private final UnrunCallLog unrun;
    private final boolean expectsArrivals;
    private final TokenBuckets traced = new TokenBuckets();

    /** In a cluster, a player who has logged in here may well arrive at another node. */
    public FailureRecorder(GameConfig game, FailureSample sample, UnrunCallLog unrun, boolean clustered) {
        this.game = game;
        this.sample = sample;
        this.unrun = unrun;
        expectsArrivals = !clustered;
    }

    void onRejected(Drop reason, Address from, byte[] bytes, int offset, int length, byte[] signature) {
        switch (reason) {
            case MALFORMED, BAD_CHECKSUM, BAD_SIGNATURE, UNKNOWN_PORT -> {
                if (signature.length > 0
                        || V1Format.begins(bytes, offset, offset + length)
                        || V0Format.mayBeSyn(bytes, offset, length)) {
                    sample.add(ClientFailure.Kind.PACKET, from, reason.name(), bytes, offset, length, signature);
                } else {
                    sample.add(ClientFailure.Kind.JUNK, from, "", bytes, 0, 0, signature);
                }
            }
            default -> {
                sample.onArrival(from, "");
                sample.add(ClientFailure.Kind.CONNECT, from, reason.name(), bytes, 0, 0, signature);
            }
        }
    }

    void onSecureConnection(Peer peer) {
        sample.onArrival(Address.of(peer.address()), Integer.toUnsignedString((int) peer.pid()));
    }

    void onTooLarge(Peer peer) {
        sample.add(
                ClientFailure.Kind.TOO_LARGE,
                peer.address(),
                peer.endpoint() == Endpoint.SECURE ? "limits.message-size" : "limits.login-message-size");
    }

    void onMalformed(InetSocketAddress from) {
        sample.add(ClientFailure.Kind.NOT_RMC, from, "");
    }

    /**
     * A refused login is a successful reply that starts with an error, except in the Switch's method, which has no
     * result.
     */
    void onReply(CallTask call, byte[] body, int offset, int length) {
        if (!LoginLimiter.isLogin(call) || length < Integer.BYTES) {
            return;
        }
        ResultCode result = new ResultCode(LittleEndian.i32(body, offset));
        boolean hasResult =
                call.method() != WITH_PARAM || !game.game().nexVersion().atLeast(4, 0);
        if (hasResult && result.isError()) {
            sample.add(ClientFailure.Kind.LOGIN, addressOf(call), result.name());
        } else if (expectsArrivals) {
            // The pid follows the result, with its low half first.
            boolean hasPid = hasResult && length >= 2 * Integer.BYTES;
            sample.add(
                    ClientFailure.Kind.NO_ARRIVAL,
                    addressOf(call),
                    hasPid ? Integer.toUnsignedString(LittleEndian.i32(body, offset + Integer.BYTES)) : "");
        }
    }

    void onError(CallTask call, ResultCode error) {
        boolean atLogin = LoginLimiter.isLogin(call)
                || call.partOfLogin()
                || error.equals(ResultCode.PYTHON_CORE_VALIDATION_ERROR);
        if (atLogin
                && !error.equals(ResultCode.CORE_NOT_IMPLEMENTED)
                && !error.equals(ResultCode.CORE_INVALID_ARGUMENT)) {
            sample.add(ClientFailure.Kind.LOGIN, addressOf(call), error.name());
        }
    }

    void onUndecodable(CallTask call, String cause) {
        // Only the field is kept. The lengths that follow it differ from call to call, and would give each a row.
        String field = cause.substring(ResultEnvelope.UNDECODABLE.length()).replaceAll("(?s): .*|\\[\\d+]", "");
        sample.add(ClientFailure.Kind.UNDECODABLE, addressOf(call), shorten(call.name() + ", at " + field));
    }

    void onUnrun(CallTask call, ResultCode error, String reason) {
        Peer peer = call.requester().peer();
        long nowNs = System.nanoTime();

        String sentName = call.verbose() ? RmcMessage.plainName(call.protocolName(), call.methodName()) : "";
        if (error.equals(ResultCode.CORE_NOT_IMPLEMENTED)) {
            String ids = call.protocol() + ":" + Integer.toUnsignedString(call.method());
            sample.add(
                    peer.endpoint() == Endpoint.AUTH
                            ? ClientFailure.Kind.UNSERVED_BEFORE_LOGIN
                            : ClientFailure.Kind.UNSERVED,
                    peer.address(),
                    call.verbose() ? shorten(sentName) : ids);
        }
        if (!mayTrace("calls", peer, 1, nowNs)) {
            return;
        }
        int kibibytes = Math.min(call.bodyLength(), UnrunCallLog.MAX_BODY_BYTES) / KIB;
        boolean whole = kibibytes == 0 || mayTrace("bytes", peer, kibibytes, nowNs);
        unrun.add(new UnrunCall(
                Instant.now(),
                nowNs - call.receivedNs(),
                game.name(),
                peer,
                call.protocol(),
                call.method(),
                sentName,
                call.bodyLength(),
                call.body(whole ? UnrunCallLog.MAX_BODY_BYTES : KIB),
                error.code(),
                reason));
    }

    private boolean mayTrace(String limit, Peer peer, int permits, long nowNs) {
        boolean proven = peer.endpoint() == Endpoint.SECURE;
        long holder = proven ? peer.pid() : Address.of(peer.address()).subscriber();
        return traced.tryAcquire(
                0,
                new FrontQuery.Acquire(
                        limit + (proven ? " of pid" : " of address"), holder, permits, TRACED_CALLS, TRACE_PERIOD_NS),
                nowNs);
    }

    private static InetSocketAddress addressOf(CallTask call) {
        return call.requester().peer().address();
    }

    private static String shorten(String text) {
        return text.substring(0, Math.min(text.length(), MAX_DETAIL));
    }
}
