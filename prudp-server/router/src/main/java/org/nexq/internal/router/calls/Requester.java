package org.nexq.internal.router.calls;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Peer;
import org.nexq.model.ResultCode;

/** Where a call came from and its answer goes. Each call gets one of the two answers, even if it is one-way. */
public interface Requester {
    Peer peer();

    /** The peer as a {@link CallEnvelope} carries it. */
    default byte[] encodedPeer() {
        return peer().encode();
    }

    CallEnvelope.@Nullable Proof proof();

    void succeed(CallTask call, byte[] body, int offset, int length);

    void fail(CallTask call, ResultCode error);

    /** Comes just before {@link #fail} for a call that no handler has seen. */
    default void onUnrun(CallTask call, ResultCode error, String reason) {}

    /** Comes just before {@link #fail} for a call whose parameters did not fit its method. */
    default void onUndecodable(CallTask call, String cause) {}

    /** Whether it has hung up, so that nobody would get the answer. */
    default boolean isGone() {
        return false;
    }
}
