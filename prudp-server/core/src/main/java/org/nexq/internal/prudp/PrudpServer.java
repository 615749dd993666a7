package org.nexq.internal.prudp;

import static org.nexq.internal.prudp.packet.LittleEndian.i32;
import static org.nexq.internal.prudp.packet.LittleEndian.put;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.ConnectRequest;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.prudp.packet.Hmac;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.Toggle;

/** The server's side of PRUDP. It answers SYN without keeping anything: a connection begins with a valid CONNECT. */
public final class PrudpServer extends PrudpEngine {
    /** The minor version that brought the newer v1 signature. */
    private static final int FIRST_MODERN_MINOR = 2;

    /** One process can load a chunk of this many connections while another saves the next. */
    private static final int CHUNK_CONNECTIONS = 128;

    private final ConnectAdmission admission;
    /** An HMAC under a key that only this server knows. */
    private Hmac secretHash;

    private byte[] secret = new byte[Hmac.SIZE];

    private final byte[] scratch = new byte[24];
    private boolean accepting = true;

    /**
     * Makes a server.
     *
     * @param serverKey opens tickets
     * @param epochSeconds the wall clock, which tickets are dated by
     * @param random must be unpredictable, except in tests
     */
    public PrudpServer(
            Game game,
            Timing timing,
            Limits limits,
            byte[] serverKey,
            LongSupplier epochSeconds,
            RandomGenerator random,
            ConnectionListener listener) {
        super(game, timing, limits, random, listener);
        admission = new ConnectAdmission(this, serverKey, epochSeconds);
        random.nextBytes(secret);
        secretHash = new Hmac(secret);
    }

    /** Counts this server's connections and buffers together with other games'. It must come before any packet. */
    public void share(SharedLimit connections, SharedLimit bufferBytes) {
        table.shared = connections;
        pool.shared = bufferBytes;
    }

    /** Whether to take new handshakes. Existing connections carry on either way. */
    public void setAccepting(boolean accepting) {
        this.accepting = accepting;
    }

    /**
     * Writes all that another server needs to carry on in this one's place, and changes nothing. Times are written as
     * they are, so both must have the same clock. Returns the connections in the order in which {@link #load} will.
     *
     * @param links gives each link a number
     */
    public List<Connection> save(Consumer<byte[]> chunks, ToIntFunction<Link> links) {
        List<Connection> connections = table.all();
        NexWriter out = new NexWriter(game.encoding()).s32(connections.size());
        for (int i = 0; i < connections.size(); i++) {
            if (i % CHUNK_CONNECTIONS == CHUNK_CONNECTIONS - 1) {
                chunks.accept(out.toByteArray());
                out.reset(game.encoding());
            }
            connections.get(i).save(out, links);
        }
        savePending(out, connections, links);
        admission.replays.save(out);
        chunks.accept(out.raw(secret).toByteArray());
        return connections;
    }

    /**
     * Takes the place of a server of the same game. This one must be new. It sends nothing, and tells its listener
     * nothing.
     */
    public List<Connection> load(Supplier<byte[]> chunks, IntFunction<Link> links) {
        NexReader in = new NexReader(chunks.get(), game.encoding());
        List<Connection> connections = new ArrayList<>();
        for (int left = in.s32(); left > 0; left--) {
            if (in.remaining() == 0) {
                in = new NexReader(chunks.get(), game.encoding());
            }
            Connection connection = Connection.load(in, this, links);
            connections.add(connection);
            table.add(connection);
            if (connection.isClosed()) {
                table.retire(connection);
            }
        }
        loadPending(in, connections, links);
        admission.replays.load(in);
        secret = in.raw(Hmac.SIZE);
        secretHash = new Hmac(secret);
        return connections;
    }

    @Override
    void onHandshake(PeerRoute route, PacketFormat format, Packet packet, @Nullable Connection existing, long nowNs) {
        if (!Packet.isSecureStream(route.localPort) || roleOf(route) == Link.Role.NONE) {
            reject(Drop.UNKNOWN_PORT, route, Packet.NONE);
        } else if (packet.has(Packet.ACK | Packet.MULTI_ACK)) {
            counters.count(Drop.MALFORMED);
        } else if (packet.type == Packet.SYN) {
            onSyn(route, format, packet);
        } else {
            onConnect(route, format, packet, existing, nowNs);
        }
    }

    private void onSyn(PeerRoute route, PacketFormat format, Packet syn) {
        if (!format.verify(syn, Packet.NONE, Packet.NONE)) {
            reject(Drop.BAD_SIGNATURE, route, Packet.NONE);
        } else if (!accepting) {
            counters.count(Drop.NOT_ACCEPTING);
        } else {
            SessionParameters session = negotiate(new SessionParameters(route, format, Packet.NONE, 0), syn);
            byte[] signature = signatureFor(route, format);
            Packet ack = beginAck(Packet.SYN, session);
            System.arraycopy(signature, 0, ack.connectionSignature, 0, signature.length);
            transmitter.send(session);
        }
    }

    private void onConnect(
            PeerRoute route, PacketFormat format, Packet packet, @Nullable Connection existing, long nowNs) {
        byte[] own = signatureFor(route, format);
        Toggle rule = legacyRule(format, packet);
        boolean legacy = rule == Toggle.ON || !format.verify(packet, Packet.NONE, own);
        if (legacy && !verifiesAsLegacy(format, packet, rule, existing)) {
            reject(Drop.BAD_SIGNATURE, route, own);
            return;
        }
        long fingerprint = fingerprint(packet);
        if (existing != null && answerRepeat(existing, fingerprint)) {
            return;
        }
        boolean forgeable = legacy && rule == Toggle.AUTO && roleOf(route) == Link.Role.AUTH;
        Drop refusal = accepting ? admission.checkLimits(route.address, existing, forgeable) : Drop.NOT_ACCEPTING;
        if (refusal != null) {
            reject(refusal, route, Packet.NONE);
            return;
        }
        SessionParameters session;
        Handshake.Accepted accepted;
        if (roleOf(route) == Link.Role.SECURE) {
            ConnectRequest request = admission.checkTicket(route, payloads.openHandshake(packet));
            if (request == null) {
                return;
            }
            session = new SessionParameters(route.copy(), format, request.sessionKey(), request.pid());
            session.ticket = request.ticket();
            byte[] response = payloads.sealHandshake(ConnectRequest.response(request.check()));
            accepted = new Handshake.Accepted(fingerprint, ConnectAdmission.useOf(request), response);
        } else {
            session = new SessionParameters(route.copy(), format, Packet.NONE, 0);
            accepted = new Handshake.Accepted(fingerprint, 0, Packet.NONE);
        }
        session.useSignatures(own, Arrays.copyOf(packet.connectionSignature, own.length), legacy);
        negotiate(session, packet);
        if (existing != null && presentsSameTicket(existing, session)) {
            sendConnectAck(existing.session, accepted);
            counters.count(Drop.DUPLICATE);
        } else {
            accept(session, accepted, existing, nowNs);
        }
    }

    private void accept(
            SessionParameters session, Handshake.Accepted accepted, @Nullable Connection replaced, long nowNs) {
        if (replaced != null) {
            replaced.closeSilently(CloseCause.REPLACED);
            service(replaced, nowNs);
            forget(replaced);
        }
        boolean bundles = session.format instanceof V1Format && ackDelayNs > 0;
        Connection connection = new Connection(this, session, accepted, bundles, nowNs);
        table.add(connection);
        sendConnectAck(session, accepted);
        connection.open(nowNs);
    }

    /** Returns whether a CONNECT is the one that made this connection, and if so answers it as before. */
    private boolean answerRepeat(Connection connection, long fingerprint) {
        if (!(connection.handshake instanceof Handshake.Accepted accepted) || accepted.fingerprint() != fingerprint) {
            return false;
        }
        if (!connection.isOver()) {
            sendConnectAck(connection.session, accepted);
        } else if (framing.isLite()) {
            // Lite CONNECTs to the auth endpoint all look alike, and a WebSocket delivers no late duplicates.
            return false;
        }
        counters.count(Drop.DUPLICATE);
        return true;
    }

    /**
     * Whether a secure CONNECT repeats a live connection's in all but the check value, which Cemu draws anew for each
     * resend. Lite has no session id that would tell such a repeat from a new start.
     */
    private boolean presentsSameTicket(Connection existing, SessionParameters offered) {
        SessionParameters session = existing.session;
        return existing.secure()
                && !existing.isOver()
                && !framing.isLite()
                && session.remoteId == offered.remoteId
                && Arrays.equals(session.signatureIn, offered.signatureIn)
                && Arrays.equals(session.signatureOut, offered.signatureOut)
                && Arrays.equals(session.key, offered.key);
    }

    private Toggle legacyRule(PacketFormat format, Packet connect) {
        Toggle rule = format instanceof V1Format ? game.dialect().legacySignature() : Toggle.OFF;
        return rule == Toggle.AUTO && connect.minorVersion >= FIRST_MODERN_MINOR ? Toggle.OFF : rule;
    }

    /** A legacy CONNECT does not prove its sender's address, so it may not replace a connection that did. */
    private static boolean verifiesAsLegacy(
            PacketFormat format, Packet connect, Toggle rule, @Nullable Connection existing) {
        return rule != Toggle.OFF
                && (existing == null || existing.isOver() || existing.session.legacy)
                && format.verify(connect, Packet.NONE, Packet.NONE);
    }

    private SessionParameters negotiate(SessionParameters session, Packet offer) {
        session.minorVersion = Math.min(
                offer.minorVersion,
                roleOf(session.route) == Link.Role.SECURE
                        ? game.dialect().secureMinorVersion()
                        : game.dialect().minorVersion());
        session.maxSubstream = Math.min(offer.maxSubstream, game.dialect().maxSubstream());
        session.localId = offer.sessionId;
        session.remoteId = offer.sessionId;
        return session;
    }

    private void sendConnectAck(SessionParameters session, Handshake.Accepted accepted) {
        Packet ack = beginAck(Packet.CONNECT, session).payload(accepted.response(), 0, accepted.response().length);
        ack.sequence = 1;
        ack.firstUnreliableId = Sender.FIRST_UNRELIABLE_ID;
        transmitter.send(session);
    }

    /** The function bits stay zero: echoing a client's has broken games. */
    private Packet beginAck(int type, SessionParameters session) {
        Packet ack = transmitter.begin(type, Packet.ACK | Packet.HAS_SIZE);
        ack.minorVersion = session.minorVersion;
        ack.maxSubstream = session.maxSubstream;
        return ack;
    }

    /** Only someone who receives at this address can learn it, and the server can work it out again. */
    private byte[] signatureFor(PeerRoute route, PacketFormat format) {
        int at = put(scratch, 0, 8, route.address.high());
        at = put(scratch, at, 8, route.address.low());
        at = put(scratch, at, 2, route.address.port());
        at = put(scratch, at, 2, route.remotePort);
        at = put(scratch, at, 1, roleOf(route).ordinal());
        return Arrays.copyOf(secretHash.update(scratch, 0, at).finish(), format.connectionSignatureSize());
    }

    private long fingerprint(Packet connect) {
        int length = put(scratch, 0, 3, connect.firstUnreliableId << 8 | connect.sessionId);
        byte[] hash = secretHash
                .update(scratch, 0, length)
                .update(connect.connectionSignature)
                .update(connect.bytes, connect.payloadOffset, connect.payloadLength)
                .finish();
        return (long) i32(hash, 0) << 32 ^ i32(hash, 4);
    }

    private static Link.Role roleOf(PeerRoute route) {
        return route.link.role(Packet.port(route.localPort));
    }
}
