package org.nexq.internal.prudp;

import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Sends a connection's acks. Where packets may share a datagram, a request's ack waits briefly for the reply. */
final class Acknowledger {
    private final PrudpEngine engine;
    private final Connection connection;
    private long dueNs = TimerWheel.NEVER;
    private int heldSubstream;
    private int heldSequence;

    Acknowledger(PrudpEngine engine, Connection connection) {
        this.engine = engine;
        this.connection = connection;
    }

    /** Acknowledges a packet now, if it asks for that. */
    void acknowledge(Packet packet) {
        if (!packet.has(Packet.NEED_ACK)) {
            return;
        }
        release();
        // The ack of a DISCONNECT is repeated, because the peer cannot ask for it again once it has closed.
        int copies = packet.type == Packet.DISCONNECT ? 3 : 1;
        for (int i = 0; i < copies; i++) {
            begin(packet.type, packet.substream, packet.sequence).fragment = packet.fragment;
            engine.transmitter.send(connection.session);
        }
    }

    /** As {@link #acknowledge}, but one ack at a time may wait, if its packet ends a message. */
    void acknowledgeSoon(Packet packet, long nowNs) {
        boolean endsMessage = packet.type == Packet.DATA && packet.fragment == 0;
        if (connection.bundles && endsMessage && packet.has(Packet.NEED_ACK) && dueNs == TimerWheel.NEVER) {
            dueNs = nowNs + engine.ackDelayNs;
            heldSubstream = packet.substream;
            heldSequence = packet.sequence;
        } else {
            acknowledge(packet);
        }
    }

    /** Puts the waiting ack, if there is one, at the head of the next datagram. */
    void release() {
        if (dueNs != TimerWheel.NEVER) {
            dueNs = TimerWheel.NEVER;
            begin(Packet.DATA, heldSubstream, heldSequence);
            engine.transmitter.bundle(connection.session);
        }
    }

    long dueNs() {
        return dueNs;
    }

    void save(NexWriter out) {
        out.u64(dueNs).s32(heldSubstream).s32(heldSequence);
    }

    void load(NexReader in) {
        dueNs = in.u64();
        heldSubstream = in.s32();
        heldSequence = in.s32();
    }

    private Packet begin(int type, int substream, int sequence) {
        Packet ack = engine.transmitter.begin(type, Packet.ACK);
        ack.substream = substream;
        ack.sequence = sequence;
        return ack;
    }
}
