package org.nexq.internal.prudp;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The payload of one packet, kept until it can be sent, acknowledged or delivered. Pooled. */
final class Segment {
    final byte[] bytes;
    int length;
    int type;
    int substream;
    int sequence;
    int fragment;

    DeliveryClass delivery = DeliveryClass.RELIABLE;
    long token;
    /** Its place among all that the connection has sent. Unlike a sequence id it spans substreams and classes. */
    long serial;

    boolean resent;
    long firstSentNs;
    long timeoutNs;
    long dueNs;

    @Nullable
    Segment next;

    Segment(int capacity) {
        bytes = new byte[capacity];
    }

    void append(byte[] source, int offset, int count) {
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
    }

    void save(NexWriter out) {
        out.s32(bytes.length).s32(length).raw(bytes, 0, length);
        out.s32(type)
                .s32(substream)
                .s32(sequence)
                .s32(fragment)
                .u8(delivery.ordinal())
                .u64(token);
        out.u64(serial).bool(resent).u64(firstSentNs).u64(timeoutNs).u64(dueNs);
    }

    static Segment load(NexReader in, SegmentPool pool) {
        Segment segment = pool.take(in.s32());
        byte[] payload = in.raw(in.s32());
        segment.append(payload, 0, payload.length);
        segment.type = in.s32();
        segment.substream = in.s32();
        segment.sequence = in.s32();
        segment.fragment = in.s32();
        segment.delivery = DeliveryClass.values()[in.u8()];
        segment.token = in.u64();
        segment.serial = in.u64();
        segment.resent = in.bool();
        segment.firstSentNs = in.u64();
        segment.timeoutNs = in.u64();
        segment.dueNs = in.u64();
        return segment;
    }
}
