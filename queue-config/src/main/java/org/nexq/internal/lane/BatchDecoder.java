package org.nexq.internal.lane;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns a queue's batches back into messages, and notices when one is missing. */
final class BatchDecoder {
    /** A buffer that a rare huge message needed is not kept. */
    private static final int KEPT_ASSEMBLY_BYTES = 1 << 20;

    private static final byte[] EMPTY = {};
    private static final long ANY = -1;

    /** What {@link #load} found. */
    enum Found {
        NOTHING,
        BATCH,
        END
    }

    private final ByteBuffer batch =
            ByteBuffer.allocate(Batch.MAX_BYTES).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    private byte kind;
    private long timestampNs;
    private long next;
    private byte[] assembly = EMPTY;
    private int assembled;
    private boolean skippingParts;

    /** The number of the next message, which is how many have been delivered. */
    long next() {
        return next;
    }

    /** Accepts a gap before the next batch, as an observer must once history has been deleted. */
    void resume() {
        next = ANY;
        assembled = 0;
        skippingParts = true;
    }

    void continueAt(long message) {
        next = message;
    }

    boolean isBetweenMessages() {
        return assembled == 0 && !batch.hasRemaining();
    }

    boolean hasRemaining() {
        return batch.hasRemaining();
    }

    /** Drops the rest of the batch. */
    void discard() {
        batch.limit(0);
    }

    Found load(QueueSegment segment) {
        int length = segment.read(batch.array());
        if (length == 0) {
            return Found.NOTHING;
        }
        kind = batch.clear().limit(length).get();
        timestampNs = batch.getLong();
        long first = batch.getLong();
        if (kind == Batch.END) {
            return Found.END;
        }
        if (next != ANY && first != next) {
            throw damaged("message " + first + " came where " + next + " was due");
        }
        next = first;
        return Found.BATCH;
    }

    /** Hands over the rest of the batch. If the handler throws, a later call goes on with the next message. */
    int deliver(MessageHandler handler) {
        if (kind == Batch.PART) {
            return batch.hasRemaining() ? deliverPart(handler) : 0;
        }
        if (batch.hasRemaining() && (kind != Batch.MESSAGES || assembled > 0)) {
            throw damaged("a batch of kind " + kind + " is out of place");
        }
        int count = 0;
        while (batch.hasRemaining()) {
            int length = batch.get() & 0xFF;
            if (length >= 0x80 && batch.hasRemaining()) {
                length = (length & 0x7F) | (batch.get() & 0xFF) << 7;
            }
            if (length > batch.remaining()) {
                throw damaged("message " + next + " is longer than its batch");
            }
            int offset = batch.position();
            batch.position(offset + length);
            next++;
            count++;
            handler.onMessage(timestampNs, batch.array(), offset, length);
        }
        return count;
    }

    private int deliverPart(MessageHandler handler) {
        if (batch.limit() < Batch.PART_HEADER_BYTES) {
            throw damaged("a part of message " + next + " has no header");
        }
        int length = batch.getInt();
        int offset = batch.getInt();
        int part = batch.remaining();
        if (skippingParts && offset > 0) {
            discard();
            next = ANY;
            return 0;
        }
        skippingParts = false;
        if (offset != assembled || length > Lane.MAX_MESSAGE_BYTES || offset + part > length) {
            throw damaged("a part of message " + next + " is out of place");
        }
        if (offset == 0 && assembly.length < length) {
            assembly = new byte[length];
        } else if (assembly.length < length) {
            throw damaged("the parts of message " + next + " disagree on its length");
        }
        batch.get(assembly, offset, part);
        assembled += part;
        if (assembled < length) {
            return 0;
        }
        byte[] message = assembly;
        assembly = message.length > KEPT_ASSEMBLY_BYTES ? EMPTY : message;
        assembled = 0;
        next++;
        handler.onMessage(timestampNs, message, 0, length);
        return 1;
    }

    private LaneException damaged(String how) {
        discard();
        return new LaneException("A lane is damaged: " + how + ".");
    }
}
