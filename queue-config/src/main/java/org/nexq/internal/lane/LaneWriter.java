package org.nexq.internal.lane;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.ControlPage.Counter;

/** Gathers messages into batches and appends them to a queue. Batches that find no segment wait in memory. */
final class LaneWriter {
    private final Direction queue;
    private final ControlPage page;
    private final SegmentSupply supply;
    private final ByteBuffer batch = ByteBuffer.allocate(Batch.MAX_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final byte[] end = new byte[Batch.HEADER_BYTES];
    private final Deque<byte[]> waiting = new ArrayDeque<>();
    private @Nullable QueueSegment segment;
    private long segmentsTaken;
    private long firstOfBatch;
    private long messages;
    private long batchesAppended;
    private long batchesAnnounced;

    LaneWriter(Direction queue, ControlPage page, SegmentSupply supply) {
        this.queue = queue;
        this.page = page;
        this.supply = supply;
        batch.position(Batch.HEADER_BYTES);
        end[0] = Batch.END;
    }

    long messages() {
        return messages;
    }

    long batches() {
        return batchesAppended;
    }

    boolean backedUp() {
        return !waiting.isEmpty();
    }

    void write(byte[] bytes, int offset, int length) {
        if (length > batch.remaining() - Batch.MAX_VARINT_BYTES) {
            long nowNs = System.nanoTime();
            closeBatch(nowNs);
            if (length > Batch.MAX_MESSAGE_BYTES) {
                writeParts(bytes, offset, length, nowNs);
                return;
            }
        }
        if (length < 0x80) {
            batch.put((byte) length);
        } else {
            batch.put((byte) (length | 0x80)).put((byte) (length >>> 7));
        }
        batch.put(bytes, offset, length);
        messages++;
    }

    /** Appends all that it can, and says whether the reader has anything new since the last flush. */
    boolean flush(long nowNs) {
        while (!waiting.isEmpty() && append(waiting.element(), waiting.element().length)) {
            waiting.remove();
        }
        closeBatch(nowNs);
        if (batchesAnnounced == batchesAppended) {
            return false;
        }
        batchesAnnounced = batchesAppended;
        page.set(queue, Counter.MESSAGES_WRITTEN, messages);
        page.set(queue, Counter.BATCHES_WRITTEN, batchesAppended);
        return true;
    }

    /** Goes on in the next segment, whose number it returns. */
    long endSegment() {
        if (segment != null) {
            appendTo(segment, end, end.length);
            supply.giveBack(segment);
            segment = null;
        }
        return segmentsTaken;
    }

    void continueAt(LanePosition position) {
        messages = position.messagesWritten();
        firstOfBatch = messages;
        batchesAppended = position.batchesWritten();
        segmentsTaken = position.nextRequestSegment();
    }

    void close() {
        if (segment != null) {
            supply.giveBack(segment);
            segment = null;
        }
        waiting.clear();
    }

    private void writeParts(byte[] bytes, int offset, int length, long nowNs) {
        int done = 0;
        while (done < length) {
            int part = Math.min(length - done, Batch.MAX_BYTES - Batch.PART_HEADER_BYTES);
            batch.putInt(length).putInt(done).put(bytes, offset + done, part);
            send(Batch.PART, nowNs);
            done += part;
        }
        firstOfBatch = ++messages;
    }

    private void closeBatch(long nowNs) {
        if (messages > firstOfBatch) {
            send(Batch.MESSAGES, nowNs);
            firstOfBatch = messages;
        }
    }

    private void send(byte kind, long nowNs) {
        int length = batch.position();
        batch.rewind().put(kind).putLong(nowNs).putLong(firstOfBatch);
        if (backedUp() || !append(batch.array(), length)) {
            waiting.add(Arrays.copyOf(batch.array(), length));
        }
    }

    private boolean append(byte[] bytes, int length) {
        if (segment != null && !segment.fits(length)) {
            endSegment();
        }
        if (segment == null) {
            segment = supply.take(queue);
            if (segment == null) {
                return false;
            }
            segmentsTaken++;
        }
        appendTo(segment, bytes, length);
        return true;
    }

    private void appendTo(QueueSegment target, byte[] bytes, int length) {
        target.append(bytes, length);
        batchesAppended++;
    }
}
