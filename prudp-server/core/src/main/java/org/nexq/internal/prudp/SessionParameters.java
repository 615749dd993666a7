package org.nexq.internal.prudp;

import java.time.Instant;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.ServerTicket;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.PacketFormat;
import org.nexq.internal.prudp.packet.V0Format;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** What a handshake settles: how the packets of a connection are addressed and signed. */
final class SessionParameters {
    final PeerRoute route;
    final PacketFormat format;
    /** Empty on the auth endpoint. */
    final byte[] key;

    final long pid;
    /** The connection signature that incoming packets are signed with. */
    byte[] signatureIn = Packet.NONE;

    byte[] signatureOut = Packet.NONE;
    /** Whether the older v1 rule holds: CONNECT has no connection signature, and later packets their sender's own. */
    boolean legacy;

    /** What a server's secure connection was opened with. */
    @Nullable
    ServerTicket ticket;

    int localId;
    int remoteId;
    int minorVersion;
    int maxSubstream;

    SessionParameters(PeerRoute route, PacketFormat format, byte[] key, long pid) {
        this.route = route;
        this.format = format;
        this.key = key;
        this.pid = pid;
    }

    /** Takes the connection signature that this side announced, and the one that the peer did. */
    void useSignatures(byte[] own, byte[] peers, boolean legacy) {
        this.legacy = legacy;
        signatureIn = legacy ? peers : own;
        signatureOut = legacy ? own : peers;
    }

    boolean verify(Packet packet) {
        return format.verify(packet, keyFor(packet), signatureFor(packet, signatureIn));
    }

    int encode(Packet packet, byte[] out, int offset) {
        packet.source = route.localPort;
        packet.destination = route.remotePort;
        packet.sessionId = packet.type == Packet.SYN ? 0 : localId;
        return format.encode(packet, keyFor(packet), signatureFor(packet, signatureOut), out, offset);
    }

    void save(NexWriter out, ToIntFunction<Link> links) {
        Address address = route.address;
        out.s32(links.applyAsInt(route.link))
                .u64(address.high())
                .u64(address.low())
                .s32(address.port());
        out.u64(address.localHigh())
                .u64(address.localLow())
                .s32(route.localPort)
                .s32(route.remotePort);
        out.bool(format instanceof V0Format)
                .buffer(key)
                .u64(pid)
                .buffer(signatureIn)
                .buffer(signatureOut)
                .bool(legacy);
        out.s32(localId).s32(remoteId).s32(minorVersion).s32(maxSubstream).bool(ticket != null);
        if (ticket != null) {
            Instant issued = ticket.issued();
            out.u64(issued.getEpochSecond()).s32(issued.getNano()).bool(ticket.tokenDue());
        }
    }

    static SessionParameters load(NexReader in, PrudpEngine engine, IntFunction<Link> links) {
        Link link = links.apply(in.s32());
        Address address = new Address().set(in.u64(), in.u64(), in.s32()).setLocal(in.u64(), in.u64());
        PeerRoute route = engine.table.route(link, address, in.s32(), in.s32()).copy();
        var session = new SessionParameters(route, engine.framing.format(in.bool()), in.buffer(), in.u64());
        session.signatureIn = in.buffer();
        session.signatureOut = in.buffer();
        session.legacy = in.bool();
        session.localId = in.s32();
        session.remoteId = in.s32();
        session.minorVersion = in.s32();
        session.maxSubstream = in.s32();
        if (in.bool()) {
            session.ticket =
                    new ServerTicket(Instant.ofEpochSecond(in.u64(), in.s32()), session.pid, session.key, in.bool());
        }
        return session;
    }

    private byte[] keyFor(Packet packet) {
        return packet.isHandshake() ? Packet.NONE : key;
    }

    private byte[] signatureFor(Packet packet, byte[] signature) {
        return packet.type == Packet.SYN || (packet.type == Packet.CONNECT && legacy) ? Packet.NONE : signature;
    }
}
