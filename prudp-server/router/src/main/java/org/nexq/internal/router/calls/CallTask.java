package org.nexq.internal.router.calls;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.router.calls.RouteTable.MethodRoute;

/** A client's RMC request. The dispatcher reuses these, so nobody keeps one past its answer. */
public final class CallTask extends WorkerTask {
    private static final int TICKET_GRANTING = 10;
    private static final int REQUEST_TICKET = 3;
    private static final int SECURE_CONNECTION = 11;
    private static final int REGISTER_EX = 4;
    private static final int OVERHEAD_BYTES = 128;
    private static final int KEPT_BODY_BYTES = 1024;
    private static final byte[] EMPTY = {};

    @Nullable
    MethodRoute route;

    long receivedNs;
    boolean answered;
    boolean holdsPushes;

    private @Nullable Requester requester;
    private int protocol;
    private int method;
    private String protocolName = "";
    private String methodName = "";
    private int id;
    private int substream;
    private byte[] body = EMPTY;
    private int length;

    CallTask() {}

    public CallTask from(Requester origin, int callId, int onSubstream) {
        requester = origin;
        id = callId;
        substream = onSubstream;
        return this;
    }

    /** Packed RMC gives ids and empty names, and verbose RMC the reverse. */
    public CallTask to(int protocolId, int methodId, String verboseProtocol, String verboseMethod) {
        protocol = protocolId;
        method = methodId;
        protocolName = verboseProtocol;
        methodName = verboseMethod;
        return this;
    }

    public CallTask with(byte[] bytes, int offset, int count) {
        if (count > body.length) {
            body = new byte[count];
        }
        System.arraycopy(bytes, offset, body, 0, count);
        length = count;
        return this;
    }

    public int protocol() {
        return protocol;
    }

    public int method() {
        return method;
    }

    public boolean verbose() {
        return protocol == 0 && !protocolName.isEmpty();
    }

    public String protocolName() {
        return protocolName;
    }

    public String methodName() {
        return methodName;
    }

    public int id() {
        return id;
    }

    public int substream() {
        return substream;
    }

    public long receivedNs() {
        return receivedNs;
    }

    public int bodyLength() {
        return length;
    }

    /** Returns a copy of the first bytes of its parameters. */
    public byte[] body(int maxBytes) {
        return Arrays.copyOf(body, Math.min(length, maxBytes));
    }

    MethodStats stats() {
        return Objects.requireNonNull(route).stats();
    }

    /** Whether it is Login, LoginEx, RequestTicket or RegisterEx. */
    public boolean partOfLogin() {
        return endpoint() == Endpoint.AUTH
                ? protocol == TICKET_GRANTING && method <= REQUEST_TICKET
                : protocol == SECURE_CONNECTION && method == REGISTER_EX;
    }

    boolean grantsTickets() {
        return Objects.requireNonNull(route).method().protocol() == TICKET_GRANTING && endpoint() == Endpoint.AUTH;
    }

    /** Whether its client expects no answer. */
    public boolean isOneWay() {
        return route != null ? route.method().oneWay() : RmcMessage.isOneWay(protocol);
    }

    public boolean isAnswered() {
        return answered;
    }

    /**
     * Whether the run with this sequence number has lost its caller. That includes the case that this object now holds
     * another call.
     */
    public boolean isAbandoned(long runSequence) {
        return sequence() != runSequence
                || route == null
                || answered
                || requester().isGone();
    }

    /** Adds 1 or -1 to the count of its method's calls that a worker holds. */
    public void countRunning(int change) {
        stats().running(change);
    }

    public Endpoint endpoint() {
        return requester().peer().endpoint();
    }

    public Requester requester() {
        return Objects.requireNonNull(requester);
    }

    @Override
    int weight() {
        return OVERHEAD_BYTES + length + protocolName.length() + methodName.length();
    }

    @Override
    public String name() {
        if (route != null) {
            return RouteTable.name(route.method());
        }
        return !verbose()
                ? "protocol " + protocol + ", method " + Integer.toUnsignedString(method)
                : shorten(protocolName) + ", method " + shorten(methodName);
    }

    @Override
    public void encode(EnvelopeWriter out, int slot, int game) {
        Registration.Method served = Objects.requireNonNull(route).method();
        CallEnvelope.begin(
                        out,
                        slot,
                        sequence(),
                        dispatchedNs() - receivedNs,
                        game,
                        served.protocol(),
                        served.method(),
                        requester().encodedPeer(),
                        requester().proof(),
                        sharesGroup)
                .bytes(body, 0, length);
    }

    void clear() {
        requester = null;
        queue = null;
        share = null;
        route = null;
        target = null;
        answered = false;
        protocolName = "";
        methodName = "";
        if (body.length > KEPT_BODY_BYTES) {
            body = EMPTY;
        }
    }

    private static String shorten(String name) {
        return name.substring(0, Math.min(name.length(), 80));
    }
}
