package org.nexq.internal.front.transport;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.model.ResultCode;

/** A PRUDP connection as the source of calls. */
final class PrudpRequester implements Requester {
    final SessionState session;
    final Connection connection;
    final CallQueue queue;
    long calls;
    int pacingWindow;

    private final byte[] encodedPeer;
    private final RmcWriter writer;
    private final FailureRecorder failures;

    /** The writer is scratch space that all connections share. */
    PrudpRequester(
            SessionState session, Connection connection, CallQueue queue, RmcWriter writer, FailureRecorder failures) {
        this.failures = failures;
        this.session = session;
        this.connection = connection;
        this.queue = queue;
        this.writer = writer;
        encodedPeer = session.peer().encode();
    }

    @Override
    public Peer peer() {
        return session.peer();
    }

    @Override
    public byte[] encodedPeer() {
        return encodedPeer;
    }

    @Override
    public CallEnvelope.@Nullable Proof proof() {
        return session.tokenDue() ? new CallEnvelope.TokenDue() : null;
    }

    @Override
    public void succeed(CallTask call, byte[] body, int offset, int length) {
        failures.onReply(call, body, offset, length);
        send(
                call,
                call.verbose()
                        ? writer.success(call.protocolName(), call.methodName(), call.id(), body, offset, length)
                        : writer.success(call.protocol(), call.method(), call.id(), body, offset, length));
    }

    @Override
    public void fail(CallTask call, ResultCode error) {
        failures.onError(call, error);
        send(
                call,
                call.verbose()
                        ? writer.error(call.protocolName(), call.id(), error.code())
                        : writer.error(call.protocol(), call.id(), error.code()));
        // After an error at login, Cemu hangs until the connection closes. Cemu never causes the two errors that leave
        // the connection open.
        if (call.partOfLogin()
                && !error.equals(ResultCode.CORE_INVALID_ARGUMENT)
                && !error.equals(ResultCode.CORE_NOT_IMPLEMENTED)) {
            connection.close(CloseCause.KICKED);
        }
    }

    @Override
    public boolean isGone() {
        return !connection.isOpen();
    }

    @Override
    public void onUnrun(CallTask call, ResultCode error, String reason) {
        failures.onUnrun(call, error, reason);
    }

    @Override
    public void onUndecodable(CallTask call, String cause) {
        failures.onUndecodable(call, cause);
    }

    private void send(CallTask call, RmcWriter reply) {
        if (!call.isOneWay()) {
            connection.send(reply.array(), 0, reply.length(), call.substream());
        }
    }
}
