package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * A connection's unsent packets, in a queue for each delivery class, and the bound on them and those in flight. The
 * queues take turns, so that none starves another.
 */
final class SendQueue {
    private final PrudpEngine engine;
    private final Connection connection;
    private final SegmentQueue reliable = new SegmentQueue();
    private final SegmentQueue tracked = new SegmentQueue();
    private final SegmentQueue unreliable = new SegmentQueue();
    private int turn;
    private long bytes;

    SendQueue(PrudpEngine engine, Connection connection) {
        this.engine = engine;
        this.connection = connection;
    }

    /** Copies a message in, or refuses it. A reliable one that finds no room ends the connection. */
    boolean add(byte[] message, int offset, int length, DeliveryClass delivery, long token, int substream) {
        int fragmentSize = engine.framing.fragmentSize(connection.session.format);
        if (delivery != DeliveryClass.RELIABLE && length > fragmentSize) {
            engine.counters.count(Drop.ABOVE_FRAGMENT_SIZE);
            return false;
        }
        int fragments = (length - 1) / fragmentSize + 1;
        long cost = (long) fragments * engine.pool.cost(Math.min(length, fragmentSize) + Compressor.MAX_GROWTH);
        if (!makeRoom(delivery)) {
            refuse(delivery);
            return false;
        }
        if (!engine.reserve(connection, cost)) {
            return false;
        }
        for (int i = 0; i < fragments; i++) {
            int size = Math.min(fragmentSize, length - i * fragmentSize);
            Segment segment = append(Packet.DATA, size + Compressor.MAX_GROWTH, delivery, substream);
            segment.append(message, offset + i * fragmentSize, size);
            // Zero ends a message, so the ids of a long one run from 255 back to 1.
            segment.fragment = i == fragments - 1 ? 0 : i % 255 + 1;
            segment.token = token;
        }
        return true;
    }

    void addDisconnect() {
        append(Packet.DISCONNECT, 0, DeliveryClass.RELIABLE, 0).fragment = 0;
    }

    /** The next packet to send. It stays on this backlog's account until it is {@linkplain #release released}. */
    @Nullable
    Segment poll() {
        Segment next = null;
        for (int tried = 0; next == null && tried < 3; tried++) {
            turn = (turn + 1) % 3;
            next = (turn == 0 ? reliable : turn == 1 ? tracked : unreliable).poll();
        }
        return next;
    }

    /** Frees a segment that is in no queue, and gives a tracked one its verdict. */
    void release(Segment segment, boolean acknowledged) {
        if (segment.delivery == DeliveryClass.TRACKED) {
            engine.report(connection, segment.token, acknowledged);
        }
        bytes -= SegmentPool.cost(segment);
        engine.pool.give(segment);
    }

    void clear() {
        for (Segment segment = poll(); segment != null; segment = poll()) {
            release(segment, false);
        }
    }

    long bytes() {
        return bytes;
    }

    int size() {
        return reliable.size() + tracked.size() + unreliable.size();
    }

    void save(NexWriter out) {
        reliable.save(out);
        tracked.save(out);
        unreliable.save(out);
        out.u8(turn).u64(bytes);
    }

    void load(NexReader in) {
        reliable.load(in, engine.pool);
        tracked.load(in, engine.pool);
        unreliable.load(in, engine.pool);
        turn = in.u8();
        bytes = in.u64();
    }

    private Segment append(int type, int capacity, DeliveryClass delivery, int substream) {
        Segment segment = engine.pool.take(capacity);
        segment.type = type;
        segment.delivery = delivery;
        segment.substream = substream;
        bytes += SegmentPool.cost(segment);
        (delivery == DeliveryClass.RELIABLE ? reliable : delivery == DeliveryClass.TRACKED ? tracked : unreliable)
                .add(segment);
        return segment;
    }

    /** Unreliable messages give way to the other classes, and tracked ones to reliable ones, oldest first. */
    private boolean makeRoom(DeliveryClass delivery) {
        while (isFull()) {
            Segment victim = delivery == DeliveryClass.UNRELIABLE ? null : unreliable.poll();
            if (victim == null && delivery == DeliveryClass.RELIABLE) {
                victim = tracked.poll();
            }
            if (victim == null) {
                return false;
            }
            engine.counters.count(Drop.BACKLOG_FULL);
            release(victim, false);
        }
        return true;
    }

    /** The message that crosses the limit is still accepted, so that a message larger than the limit can be sent. */
    private boolean isFull() {
        return bytes >= engine.limits.backlogBytes();
    }

    private void refuse(DeliveryClass delivery) {
        if (delivery == DeliveryClass.RELIABLE) {
            connection.abort(CloseCause.BACKLOG_FULL);
        } else {
            engine.counters.count(Drop.BACKLOG_FULL);
        }
    }
}
