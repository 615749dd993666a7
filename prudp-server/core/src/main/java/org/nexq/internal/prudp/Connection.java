package org.nexq.internal.prudp;

import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.ServerTicket;
import org.nexq.internal.prudp.packet.LiteFormat;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * One PRUDP connection, on either side. It belongs to its engine's thread. No method here sends or calls the listener:
 * what they ask for happens at the next {@link PrudpEngine#flush}.
 */
public final class Connection {
    /** How long {@link #close} waits for acks. */
    private static final long DRAIN_NS = 5_000_000_000L;

    private enum State {
        /** A client waits for its handshake to be answered. */
        CONNECTING,
        OPEN,
        /** Closed by this side, and waiting for what is queued to be acknowledged. */
        DRAINING,
        /** A client waits for its DISCONNECT to be acknowledged. */
        DISCONNECTING,
        /** Over, but the listener has yet to hear of it. */
        ENDING,
        CLOSED
    }

    final SessionParameters session;
    final Handshake handshake;
    final Ciphers ciphers;
    /** Whether its packets may share a datagram. */
    final boolean bundles;

    final TimerWheel.Timer timer = new TimerWheel.Timer(this);
    /** Whether it is in the engine's queue for the next flush. */
    boolean dirty;

    private final PrudpEngine engine;
    private final SendQueue backlog;
    private final Sender sender;
    private final Acknowledger acks;
    private final Receiver receiver;
    private final KeepAlive keepAlive;
    private State state = State.CONNECTING;
    private CloseCause reason = CloseCause.DISCONNECTED;
    /** Whether to end without a DISCONNECT, since the peer has gone or knows. */
    private boolean silent;
    /**
     * While it drains, this is when it stops waiting for acks. Once it has closed, this is when it leaves the table.
     */
    private long limitNs = TimerWheel.NEVER;

    private int substream;

    Connection(PrudpEngine engine, SessionParameters session, Handshake handshake, boolean bundles, long nowNs) {
        this.engine = engine;
        this.session = session;
        this.handshake = handshake;
        this.bundles = bundles;
        // The client's CONNECT has used up its first sequence id.
        boolean client = handshake instanceof ClientHandshake;
        ciphers = new Ciphers(session.key);
        backlog = new SendQueue(engine, this);
        sender = new Sender(engine, this, backlog, client ? 2 : 1);
        acks = new Acknowledger(engine, this);
        receiver = new Receiver(engine, this, acks, client ? 1 : 2);
        keepAlive = new KeepAlive(engine, session, nowNs);
    }

    /**
     * Queues a copy of a message on substream 0. Returns false if it is refused: the connection is not open, the
     * backlog is full (which a reliable message ends the connection for), or the message needs fragments and is not
     * reliable. A tracked message that is not refused gets one verdict, with this token.
     */
    public boolean send(byte[] bytes, int offset, int length, DeliveryClass delivery, long token) {
        return send(bytes, offset, length, delivery, token, 0);
    }

    /** Queues a reliable message, such as a reply on the {@link #substream} that its request came by. */
    public boolean send(byte[] bytes, int offset, int length, int substream) {
        Objects.checkIndex(substream, session.maxSubstream + 1);
        return send(bytes, offset, length, DeliveryClass.RELIABLE, 0, substream);
    }

    /** Delivers no more messages, and hangs up once all that is queued is acknowledged, or after five seconds. */
    public void close(CloseCause reason) {
        if (state == State.OPEN) {
            this.reason = reason;
            enter(State.DRAINING);
        } else if (state == State.CONNECTING) {
            abort(reason);
        }
    }

    /** Hangs up without waiting. The peer is told, unless the reason is {@link CloseCause#LINK_CLOSED}. */
    public void abort(CloseCause reason) {
        if (state == State.CONNECTING || state == State.OPEN) {
            this.reason = reason;
        }
        if (state != State.CLOSED) {
            enter(State.ENDING);
        }
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }

    /** The pid that the ticket names; 0 on the auth endpoint. */
    public long pid() {
        return session.pid;
    }

    public boolean secure() {
        return session.key.length > 0;
    }

    /** The ticket that a server accepted; null on the auth endpoint and in a client. */
    public @Nullable ServerTicket ticket() {
        return session.ticket;
    }

    /** Identifies a secure CONNECT, with the same value on every server that it is shown to; else 0. */
    public long ticketUse() {
        return handshake instanceof Handshake.Accepted accepted ? accepted.ticketUse() : 0;
    }

    /** The peer's address, in a new object. */
    public InetSocketAddress address() {
        return session.route.address.toSocketAddress();
    }

    /** The peer's virtual port. */
    public int virtualPort() {
        return Packet.port(session.route.remotePort);
    }

    public Link link() {
        return session.route.link;
    }

    /** The negotiated minor version; 0 on v0. */
    public int minorVersion() {
        return session.minorVersion;
    }

    /** The substream of the message that is being delivered. */
    public int substream() {
        return substream;
    }

    /** The packets that are queued or in flight. */
    public int unacknowledged() {
        return backlog.size() + sender.inFlight();
    }

    /** The smoothed round trip; 0 until one has been measured. */
    public long roundTripNs() {
        return sender.roundTrip().smoothedNs();
    }

    /** The handshake is complete. */
    void open(long nowNs) {
        keepAlive.onHeard(nowNs);
        enter(State.OPEN);
        engine.counters.opened++;
        engine.listener.onConnect(this);
    }

    boolean isConnecting() {
        return state == State.CONNECTING;
    }

    boolean isOver() {
        return state == State.ENDING || state == State.CLOSED;
    }

    /** Takes a packet that is not part of the handshake. */
    void receive(PacketFormat format, Packet packet, long nowNs) {
        Drop fault = check(format, packet);
        if (fault == Drop.BAD_SIGNATURE && !secure()) {
            engine.reject(fault, session.route, session.signatureIn);
            return;
        } else if (fault != null) {
            engine.counters.count(fault);
            return;
        }
        if (isOver()) {
            acks.acknowledge(packet);
            return;
        }
        keepAlive.onHeard(nowNs);
        engine.markDirty(this);
        if (packet.has(Packet.MULTI_ACK)) {
            if (!sender.onAggregateAck(packet, nowNs)) {
                engine.counters.count(Drop.MALFORMED);
            }
        } else if (packet.has(Packet.ACK)) {
            sender.onAck(packet, nowNs);
        } else if (packet.has(Packet.RELIABLE)) {
            receiver.onReliable(packet, nowNs);
        } else {
            receiver.onUnreliable(packet);
        }
    }

    void deliver(int substream, byte[] bytes, int length) {
        if (length > 0 && isOpen()) {
            this.substream = substream;
            engine.listener.onMessage(this, bytes, 0, length);
        }
    }

    /** As {@link #abort}, but without telling the peer. */
    void closeSilently(CloseCause reason) {
        silent = true;
        abort(reason);
    }

    BufferUse.Holder holder() {
        return secure() ? BufferUse.Holder.of(session.pid) : BufferUse.Holder.of(session.route.address);
    }

    long bufferedBytes() {
        return backlog.bytes() + receiver.bytes();
    }

    /** Ends the connection, and frees its buffers without waiting for the next flush. */
    void evict() {
        abort(CloseCause.BUFFERS_FULL);
        freeBuffers();
    }

    /** Does all that is due, and returns when to come back. */
    long service(long nowNs) {
        if (state == State.CLOSED) {
            return nowNs < limitNs ? limitNs : TimerWheel.NEVER;
        }
        if (state == State.DRAINING || state == State.DISCONNECTING) {
            drain(nowNs);
        }
        if (nowNs >= keepAlive.expiryNs()) {
            abort(CloseCause.TIMEOUT);
        }
        long messageDueNs = receiver.dueNs();
        if (nowNs >= messageDueNs) {
            abort(CloseCause.MESSAGE_TIMEOUT);
        }
        if (state == State.ENDING) {
            return end(nowNs);
        }
        if (state == State.CONNECTING && handshake instanceof ClientHandshake client) {
            return Math.min(client.transmit(nowNs), keepAlive.expiryNs());
        }
        if (nowNs >= acks.dueNs() || backlog.size() > 0) {
            acks.release();
        }
        long sendNs = sender.transmit(nowNs);
        engine.transmitter.finish();
        if (state == State.DRAINING && unacknowledged() == 0) {
            engine.markDirty(this);
        }
        long expiryNs = Math.min(messageDueNs, limitNs);
        return Math.min(Math.min(sendNs, acks.dueNs()), Math.min(keepAlive.ping(nowNs), expiryNs));
    }

    /** Whether the listener has heard of its end. */
    boolean isClosed() {
        return state == State.CLOSED;
    }

    /** Writes a server's connection, all but its place in the engine's timers and queues. */
    void save(NexWriter out, ToIntFunction<Link> links) {
        session.save(out, links);
        Handshake.Accepted accepted = (Handshake.Accepted) handshake;
        out.u64(accepted.fingerprint())
                .u64(accepted.ticketUse())
                .buffer(accepted.response())
                .bool(bundles);
        out.u8(state.ordinal()).u8(reason.ordinal()).bool(silent).u64(limitNs);
        ciphers.save(out);
        backlog.save(out);
        sender.save(out);
        acks.save(out);
        receiver.save(out);
        keepAlive.save(out);
    }

    static Connection load(NexReader in, PrudpEngine engine, IntFunction<Link> links) {
        SessionParameters session = SessionParameters.load(in, engine, links);
        var accepted = new Handshake.Accepted(in.u64(), in.u64(), in.buffer());
        Connection connection = new Connection(engine, session, accepted, in.bool(), 0);
        connection.state = State.values()[in.u8()];
        connection.reason = CloseCause.values()[in.u8()];
        connection.silent = in.bool();
        connection.limitNs = in.u64();
        connection.ciphers.load(in);
        connection.backlog.load(in);
        connection.sender.load(in);
        connection.acks.load(in);
        connection.receiver.load(in);
        connection.keepAlive.load(in);
        return connection;
    }

    private boolean send(byte[] bytes, int offset, int length, DeliveryClass delivery, long token, int substream) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (length == 0) {
            throw new IllegalArgumentException("An empty message cannot be sent: some clients stall on one.");
        }
        if (!isOpen() || !backlog.add(bytes, offset, length, delivery, token, substream)) {
            return false;
        }
        engine.markDirty(this);
        return true;
    }

    private @Nullable Drop check(PacketFormat format, Packet packet) {
        if (state == State.CONNECTING || (isOver() && packet.type != Packet.DISCONNECT)) {
            return Drop.NO_CONNECTION;
        }
        // An aggregate ack uses the substream field for its form, and may leave the session id out.
        boolean aggregate = packet.has(Packet.MULTI_ACK);
        if (packet.sessionId != session.remoteId
                && !(format instanceof LiteFormat)
                && !(aggregate && packet.sessionId == 0)) {
            return Drop.BAD_SESSION_ID;
        }
        if (format != session.format || !session.verify(packet)) {
            return Drop.BAD_SIGNATURE;
        }
        return packet.substream > session.maxSubstream && !aggregate ? Drop.UNKNOWN_SUBSTREAM : null;
    }

    private void drain(long nowNs) {
        limitNs = Math.min(limitNs, nowNs + DRAIN_NS);
        if (nowNs >= limitNs) {
            state = State.ENDING;
        } else if (unacknowledged() > 0) {
            return;
        } else if (state == State.DRAINING && handshake instanceof ClientHandshake) {
            backlog.addDisconnect();
            state = State.DISCONNECTING;
        } else {
            silent = state == State.DISCONNECTING;
            state = State.ENDING;
        }
    }

    /** The one way in which a connection ends. Returns how long it should stay in the table. */
    private long end(long nowNs) {
        state = State.CLOSED;
        if (reason != CloseCause.LINK_CLOSED && session.signatureOut.length > 0) {
            acks.release();
            // Nothing acknowledges this form, so it goes three times.
            for (int i = 0; i < 3 && !silent; i++) {
                engine.transmitter.begin(Packet.DISCONNECT, 0);
                engine.transmitter.send(session);
            }
            engine.transmitter.finish();
        }
        freeBuffers();
        limitNs = engine.onEnded(this, reason, nowNs);
        return limitNs;
    }

    private void freeBuffers() {
        sender.clear();
        backlog.clear();
        receiver.clear();
    }

    private void enter(State next) {
        state = next;
        engine.markDirty(this);
    }
}
