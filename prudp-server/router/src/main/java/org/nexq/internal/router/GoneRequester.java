package org.nexq.internal.router;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.model.ResultCode;

/** A connection that ended under the previous front. The calls that it left still run, and their answers go nowhere. */
record GoneRequester(SessionState session) implements Requester {
    @Override
    public Peer peer() {
        return session.peer();
    }

    @Override
    public CallEnvelope.@Nullable Proof proof() {
        return session.tokenDue() ? new CallEnvelope.TokenDue() : null;
    }

    @Override
    public void succeed(CallTask call, byte[] body, int offset, int length) {}

    @Override
    public void fail(CallTask call, ResultCode error) {}

    @Override
    public boolean isGone() {
        return true;
    }
}
