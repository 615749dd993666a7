package org.nexq.internal.lane;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.ControlPage.Counter;

/** Follows a queue from segment to segment, and confirms each one so that the front may delete it. */
final class LaneReader {
    private final Direction queue;
    private final ControlPage page;
    private final SegmentSupply supply;
    private final BatchDecoder decoder = new BatchDecoder();
    private @Nullable QueueSegment segment;
    private long batches;
    private long batchesIntoSegment;
    private boolean closed;

    LaneReader(Direction queue, ControlPage page, SegmentSupply supply) {
        this.queue = queue;
        this.page = page;
        this.supply = supply;
    }

    long messages() {
        return decoder.next();
    }

    long batches() {
        return batches;
    }

    long batchesIntoSegment() {
        return batchesIntoSegment;
    }

    boolean isBetweenMessages() {
        return decoder.isBetweenMessages();
    }

    void continueAt(LanePosition position) {
        decoder.continueAt(position.messagesRead());
        batches = position.batchesRead();
        batchesIntoSegment = position.batchesIntoSegment();
    }

    int poll(MessageHandler handler, int maxBatches) {
        int count = decoder.deliver(handler);
        for (int i = 0; i < maxBatches && loadBatch(); i++) {
            count += decoder.deliver(handler);
        }
        if (count > 0) {
            page.set(queue, Counter.MESSAGES_READ, decoder.next());
        }
        return count;
    }

    /** Whether a poll would find something. A segment that is still being opened wakes the end by itself. */
    boolean hasWork() {
        return decoder.hasRemaining()
                || (page.get(queue, Counter.BATCHES_WRITTEN) > batches && (segment != null || supply.hasReady(queue)));
    }

    void close() {
        closed = true;
        decoder.discard();
        if (segment != null) {
            supply.giveBack(segment);
            segment = null;
        }
    }

    private boolean loadBatch() {
        while (!closed) {
            if (segment == null) {
                segment = supply.take(queue);
                if (segment == null) {
                    return false;
                }
            }
            BatchDecoder.Found found = decoder.load(segment);
            if (found == BatchDecoder.Found.NOTHING) {
                return false;
            }
            batches++;
            batchesIntoSegment++;
            if (found == BatchDecoder.Found.BATCH) {
                return true;
            }
            supply.giveBack(segment);
            segment = null;
            batchesIntoSegment = 0;
            page.countSegment(queue, Counter.SEGMENTS_READ);
        }
        return false;
    }
}
