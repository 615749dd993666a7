package org.nexq.internal.front.transport;

import java.util.Arrays;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.front.transport.net.HppExchange;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.internal.router.calls.AddressRate;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.Requester;
import org.nexq.model.ResultCode;

/** One HPP request as the source of a call. Its pid is only a claim until a worker has checked the proof. */
record HppRequester(
        HppExchange exchange, int bodyOffset, RmcWriter writer, AddressRate badSignatures, FailureRecorder failures)
        implements Requester {
    private static final int NO_MINOR_VERSION = -1;

    @Override
    public Peer peer() {
        return new Peer(0, 0, exchange.pid(), Endpoint.HPP, NO_MINOR_VERSION, exchange.address());
    }

    @Override
    public CallEnvelope.Proof proof() {
        return new CallEnvelope.HppProof(
                exchange.passwordSignature(), Arrays.copyOf(exchange.request(), bodyOffset), exchange.token());
    }

    @Override
    public void succeed(CallTask call, byte[] body, int offset, int length) {
        send(call, writer.hppSuccess(call.method(), call.id(), body, offset, length));
    }

    @Override
    public void fail(CallTask call, ResultCode error) {
        failures.onError(call, error);
        if (error.equals(ResultCode.PYTHON_CORE_VALIDATION_ERROR)) {
            badSignatures.allow(exchange.address().getAddress(), System.nanoTime());
        }
        send(call, writer.hppError(call.id(), error.code()));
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
        exchange.reply(reply.array(), 0, call.isOneWay() ? 0 : reply.length());
    }
}
