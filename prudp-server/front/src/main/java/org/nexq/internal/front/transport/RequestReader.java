package org.nexq.internal.front.transport;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.nexq.api.CloseReason;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.front.transport.net.HppExchange;
import org.nexq.internal.kerberos.ServerTicket;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.prudp.Drop;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.internal.router.GameRouter;
import org.nexq.internal.router.calls.AddressRate;
import org.nexq.internal.router.calls.CallDispatcher;
import org.nexq.internal.router.calls.CallQueue;
import org.nexq.internal.router.calls.CallTask;
import org.nexq.internal.router.calls.Refusal;
import org.nexq.internal.router.calls.Requester;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.status.Metric;

/**
 * Passes one game's connections and requests from the network to the router. It reads RMC headers, and never a body.
 */
public final class RequestReader implements ConnectionListener {
    private final ClientTable clients;
    private final GameRouter router;
    private final CallDispatcher calls;
    private final Cluster cluster;
    private final RmcMessage message;
    private final RmcWriter writer;
    private final LoginLimiter logins;
    private final FailureRecorder failures;
    private final TurnPacer pacer;
    /** Counts the HPP requests with a wrong password signature, since each may cost a request to the account server. */
    private final AddressRate badSignatures;

    private long malformed;
    private int openHppCalls;

    public RequestReader(
            GameConfig config,
            LimitsConfig limits,
            ClientTable clients,
            GameRouter router,
            Cluster cluster,
            FailureRecorder failures,
            TurnPacer pacer) {
        this.pacer = pacer;
        this.failures = failures;
        this.clients = clients;
        this.router = router;
        this.cluster = cluster;
        calls = router.calls();
        message = new RmcMessage(config.game());
        writer = new RmcWriter(config.game());
        badSignatures = new AddressRate(limits.loginsPerMinute(), limits.exemptLoopback(), System.nanoTime());
        logins = new LoginLimiter(limits.loginsPerMinute(), limits.exemptLoopback(), System.nanoTime());
    }

    @Override
    public boolean acceptedElsewhere(long ticketUse) {
        return cluster.hasSeen(ticketUse);
    }

    @Override
    public boolean isRevoked(ServerTicket ticket) {
        return clients.isRevoked(ticket) || router.isBanned(ticket.pid());
    }

    @Override
    public void onRejected(Drop reason, Address from, byte[] bytes, int offset, int length, byte[] signature) {
        failures.onRejected(reason, from, bytes, offset, length, signature);
    }

    @Override
    public void onConnect(Connection connection) {
        long nowNs = System.nanoTime();
        ServerTicket ticket = connection.ticket();
        if (ticket != null && !router.mayConnect(ticket.pid(), nowNs)) {
            connection.abort(CloseCause.BUFFERS_FULL);
        } else if (ticket != null && !cluster.hasLease()) {
            connection.abort(CloseCause.SHUTDOWN);
        } else {
            Peer peer = router.newPeer(
                    connection.pid(),
                    ticket != null ? Endpoint.SECURE : Endpoint.AUTH,
                    connection.minorVersion(),
                    connection.address(),
                    connection.virtualPort());
            SessionState session = new SessionState(peer, System.currentTimeMillis(), true, connection.ticketUse());
            CallQueue queue = router.connect(session, ticket != null && ticket.tokenDue(), nowNs);
            clients.add(new PrudpRequester(session, connection, queue, writer, failures));
            if (ticket != null) {
                failures.onSecureConnection(peer);
            }
        }
    }

    @Override
    public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
        PrudpRequester client = clients.find(connection);
        if (client == null || !parseRequest(client.peer().address(), bytes, offset, length)) {
            return;
        }
        long nowNs = System.nanoTime();
        CallTask call = call(client, connection.substream());
        client.calls++;
        client.pacingWindow = pacer.onCall(client.pacingWindow);
        if (!client.session.secure() && !logins.allow(message, client.peer().address(), nowNs)) {
            calls.refuse(call, client.queue, Refusal.LOGIN_RATE, nowNs);
        } else {
            router.submit(call, client.queue, nowNs);
        }
    }

    public void onHpp(HppExchange exchange) {
        if (parseRequest(exchange.address(), exchange.request(), 0, exchange.request().length)) {
            long nowNs = System.nanoTime();
            Requester requester = new HppRequester(exchange, message.bodyOffset(), writer, badSignatures, failures);
            CallQueue queue = calls.open(requester.peer(), nowNs);
            if (badSignatures.isSpent(exchange.address().getAddress(), nowNs)) {
                calls.refuse(call(requester, 0), queue, Refusal.LOGIN_RATE, nowNs);
            } else {
                router.submit(call(requester, 0), queue, nowNs);
            }
            openHppCalls++;
            calls.close(queue, () -> {
                openHppCalls--;
                return null;
            });
        } else {
            exchange.refuse();
        }
    }

    @Override
    public void onDelivery(Connection connection, long token, boolean acknowledged) {
        router.onDelivery(token, acknowledged);
    }

    @Override
    public void onClose(Connection connection, CloseCause cause) {
        PrudpRequester client = clients.find(connection);
        if (client != null) {
            clients.remove(client);
            router.disconnect(client.session, reasonFor(cause));
            if (cause == CloseCause.MESSAGE_TOO_LARGE) {
                failures.onTooLarge(client.peer());
            }
        }
    }

    /** Reads what {@link ClientTable#save} wrote, and returns what joins each loaded session to its connection. */
    public BiFunction<SessionState, CallQueue, Requester> load(EnvelopeReader in, List<Connection> connections) {
        Map<Long, ClientTable.Loaded> bySession = clients.load(in, connections);
        return (session, queue) -> {
            ClientTable.Loaded loaded = Objects.requireNonNull(bySession.get(session.id()));
            PrudpRequester client = new PrudpRequester(session, loaded.connection(), queue, writer, failures);
            client.calls = loaded.calls();
            clients.add(client);
            return client;
        };
    }

    /** Whether an HPP request is under way. Its socket cannot pass to another front. */
    public boolean hasHppCalls() {
        return openHppCalls > 0;
    }

    public void report(List<Metric> metrics) {
        metrics.add(Metric.counter("nexq_malformed_messages_total", "Messages that were not RMC.", malformed));
    }

    /** Some clients answer pushes. Such a message is no fault, and is passed over. */
    private boolean parseRequest(InetSocketAddress from, byte[] bytes, int offset, int length) {
        boolean parsed = message.parse(bytes, offset, length);
        if (!parsed) {
            malformed++;
            failures.onMalformed(from);
        }
        return parsed && message.kind() == RmcMessage.Kind.REQUEST;
    }

    private CallTask call(Requester requester, int substream) {
        return calls.newCall()
                .from(requester, message.callId(), substream)
                .to(message.protocol(), message.method(), message.protocolName(), message.methodName())
                .with(message.array(), message.bodyOffset(), message.bodyLength());
    }

    /** Metrics tell more causes apart than plugins need to. */
    private static CloseReason reasonFor(CloseCause cause) {
        return switch (cause) {
            case DISCONNECTED, LINK_CLOSED -> CloseReason.DISCONNECTED;
            case TIMEOUT -> CloseReason.TIMED_OUT;
            case REPLACED -> CloseReason.REPLACED;
            case KICKED -> CloseReason.KICKED;
            case BACKLOG_FULL, BUFFERS_FULL, MESSAGE_TOO_LARGE, MESSAGE_TIMEOUT -> CloseReason.OVER_LIMIT;
            case PROTOCOL_ERROR, REPLAYED -> CloseReason.PROTOCOL_ERROR;
            case SHUTDOWN -> CloseReason.SHUTDOWN;
        };
    }
}
