package org.nexq.internal.prudp;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Turns a connection's verified packets into messages: acknowledged, in order, once, decrypted and whole. */
public final class Receiver {
    private final PrudpEngine engine;
    private final Connection connection;
    private final Acknowledger acks;
    private Substream[] substreams;
    private @Nullable RecentIds recentIds;
    /** The buffers of held packets and unfinished messages. */
    private long bytes;

    private long earlyBytes;

    Receiver(PrudpEngine engine, Connection connection, Acknowledger acks, int firstId) {
        this.engine = engine;
        this.connection = connection;
        this.acks = acks;
        substreams = new Substream[] {new Substream(0, firstId)};
    }

    /** A reliable packet of any type takes its turn among the DATA of its substream. */
    void onReliable(Packet packet, long nowNs) {
        Substream substream = substream(packet.substream);
        int lead = substream.lead(packet.sequence);
        if (lead >= engine.limits.reorderWindow()) {
            engine.counters.count(Drop.REORDER_WINDOW);
        } else if (lead < 0 || substream.holds(packet.sequence)) {
            engine.counters.count(Drop.DUPLICATE);
            acks.acknowledge(packet);
        } else if (lead > 0) {
            hold(substream, packet);
        } else {
            acks.acknowledgeSoon(packet, nowNs);
            consume(substream, packet.type, packet.fragment, packet.bytes, packet.payloadOffset, packet.payloadLength);
            for (Segment early = substream.advance(); early != null; early = substream.advance()) {
                consume(substream, early.type, early.fragment, early.bytes, 0, early.length);
                freeEarly(early);
            }
        }
        if (substream.isWaiting()) {
            substream.dueNs = Math.min(substream.dueNs, nowNs + engine.messageTimeNs);
        }
    }

    void onUnreliable(Packet packet) {
        if (packet.type == Packet.DATA) {
            onUnreliableData(packet);
            return;
        }
        acks.acknowledge(packet);
        if (packet.type == Packet.DISCONNECT) {
            connection.closeSilently(CloseCause.DISCONNECTED);
        }
    }

    /** When the connection has waited too long for the rest of a message. */
    long dueNs() {
        long dueNs = TimerWheel.NEVER;
        for (Substream substream : substreams) {
            dueNs = Math.min(dueNs, substream.dueNs);
        }
        return dueNs;
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        for (Substream substream : substreams) {
            substream.removeEarly().forEach(this::freeEarly);
            for (Segment part = substream.fragments.poll(); part != null; part = substream.fragments.poll()) {
                free(part);
            }
        }
    }

    void save(NexWriter out) {
        out.u64(bytes).u64(earlyBytes).s32(substreams.length);
        for (Substream substream : substreams) {
            substream.save(out);
        }
        out.bool(recentIds != null);
        if (recentIds != null) {
            recentIds.save(out);
        }
    }

    void load(NexReader in) {
        bytes = in.u64();
        earlyBytes = in.u64();
        for (int id = 0, count = in.s32(); id < count; id++) {
            substream(id).load(in, engine.pool);
        }
        if (in.bool()) {
            recentIds = new RecentIds();
            recentIds.load(in);
        }
    }

    /** An ack tells the peer that its message was delivered, so a packet that is dropped gets none. */
    private void onUnreliableData(Packet packet) {
        if (!connection.isOpen()) {
            engine.counters.count(Drop.NO_CONNECTION);
            return;
        }
        if (recentIds == null) {
            recentIds = new RecentIds();
        }
        if (recentIds.isStale(packet.sequence)) {
            engine.counters.count(Drop.DUPLICATE);
            return;
        }
        int length = engine.payloads.openUnreliable(packet, connection.ciphers);
        if (length < 0 || length > engine.limits.messageBytes(connection.secure())) {
            engine.counters.count(length == Compressor.CORRUPT ? Drop.MALFORMED : Drop.MESSAGE_TOO_LARGE);
            return;
        }
        acks.acknowledge(packet);
        if (recentIds.add(packet.sequence)) {
            connection.deliver(0, engine.payloads.plain(), length);
        } else {
            engine.counters.count(Drop.DUPLICATE);
        }
    }

    /** A packet that finds no room gets no ack, so the peer sends it again. */
    private void hold(Substream substream, Packet packet) {
        int cost = engine.pool.cost(packet.payloadLength);
        if (earlyBytes >= engine.limits.messageBytes(connection.secure())) {
            engine.counters.count(Drop.REORDER_WINDOW);
        } else if (!engine.reserve(connection, cost)) {
            engine.counters.count(Drop.BUFFERS_FULL);
        } else {
            Segment early = take(packet.payloadLength);
            early.append(packet.bytes, packet.payloadOffset, packet.payloadLength);
            early.type = packet.type;
            early.sequence = packet.sequence;
            early.fragment = packet.fragment;
            earlyBytes += cost;
            substream.hold(early);
            acks.acknowledge(packet);
        }
    }

    private void consume(Substream substream, int type, int fragment, byte[] payload, int offset, int size) {
        if (type == Packet.DISCONNECT) {
            connection.closeSilently(CloseCause.DISCONNECTED);
        } else if (type == Packet.DATA && connection.isOpen()) {
            consumeData(substream, fragment, payload, offset, size);
        }
        if (substream.fragments.isEmpty()) {
            substream.dueNs = TimerWheel.NEVER;
        }
    }

    private void consumeData(Substream substream, int fragment, byte[] payload, int offset, int size) {
        int length = engine.payloads.openReliable(payload, offset, size, connection.ciphers, substream.id);
        if (length == Compressor.CORRUPT) {
            connection.abort(CloseCause.PROTOCOL_ERROR);
        } else if (length == Compressor.TOO_LARGE || length > room(substream)) {
            connection.abort(CloseCause.MESSAGE_TOO_LARGE);
        } else if (fragment != 0) {
            keepFragment(substream, length);
        } else if (substream.fragments.isEmpty()) {
            connection.deliver(substream.id, engine.payloads.plain(), length);
        } else {
            deliverJoined(substream, length);
        }
    }

    /** The bytes by which a substream's message may still grow. Before login the substreams share one limit. */
    private int room(Substream substream) {
        if (connection.secure()) {
            return engine.limits.messageBytes() - substream.fragmentBytes;
        }
        int room = engine.limits.messageBytes(false);
        for (Substream each : substreams) {
            room -= each.fragmentBytes;
        }
        return room;
    }

    private void keepFragment(Substream substream, int length) {
        Segment last = substream.fragments.last();
        int fits = last == null ? 0 : Math.min(length, last.bytes.length - last.length);
        if (last != null) {
            last.append(engine.payloads.plain(), 0, fits);
        }
        if (fits < length) {
            if (!engine.reserve(connection, engine.pool.cost(length - fits))) {
                return;
            }
            Segment rest = take(length - fits);
            rest.append(engine.payloads.plain(), fits, length - fits);
            substream.fragments.add(rest);
        }
        substream.fragmentBytes += length;
    }

    private void deliverJoined(Substream substream, int lastLength) {
        byte[] message = engine.messageBuffer(substream.fragmentBytes + lastLength);
        int length = 0;
        for (Segment part = substream.fragments.poll(); part != null; part = substream.fragments.poll()) {
            System.arraycopy(part.bytes, 0, message, length, part.length);
            length += part.length;
            free(part);
        }
        System.arraycopy(engine.payloads.plain(), 0, message, length, lastLength);
        substream.fragmentBytes = 0;
        connection.deliver(substream.id, message, length + lastLength);
    }

    private Substream substream(int id) {
        int known = substreams.length;
        if (id >= known) {
            substreams = Arrays.copyOf(substreams, id + 1);
            for (int i = known; i <= id; i++) {
                substreams[i] = new Substream(i, 1);
            }
        }
        return substreams[id];
    }

    private Segment take(int length) {
        Segment segment = engine.pool.take(length);
        bytes += SegmentPool.cost(segment);
        return segment;
    }

    private void freeEarly(Segment segment) {
        earlyBytes -= SegmentPool.cost(segment);
        free(segment);
    }

    private void free(Segment segment) {
        bytes -= SegmentPool.cost(segment);
        engine.pool.give(segment);
    }
}
