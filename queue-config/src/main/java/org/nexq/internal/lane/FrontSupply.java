package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.nexq.internal.lane.ControlPage.Counter;

/**
 * Makes the segments of both queues of a lane, and gives up those that have been read.
 *
 * <p>Opening a Chronicle Queue takes a file lock. The front opens each segment before the worker learns of it, so a
 * frozen worker cannot hold the front up.
 */
final class FrontSupply extends SegmentSupply {
    /** The segment that the reader is in, and one more. This bounds a queue's unread bytes. */
    private static final int SEGMENTS_PER_QUEUE = 2;

    /** A lane starts small, since many never fill a segment. */
    private static final int FIRST_BLOCK_BYTES = 512 << 10;

    private static final int MAX_BLOCK_BYTES = 8 << 20;

    private final Path directory;
    private final ControlPage page;
    private final long laneBytes;
    private final DiskBudget budget;
    private final Consumer<FrontSupply> onChange;
    /** For each queue, the sizes of the segments that its reader has not finished, oldest first. */
    private final List<Deque<Long>> unread = List.of(new ArrayDeque<>(), new ArrayDeque<>());

    /** The directory stays for each segment in the history, and for the lane itself until it is closed. */
    private int references = 1;

    private volatile boolean starved;

    FrontSupply(
            Path directory,
            ControlPage page,
            long laneBytes,
            DiskBudget budget,
            Executor background,
            Runnable wakeUp,
            Consumer<FrontSupply> onChange) {
        super(background, wakeUp);
        this.directory = directory;
        this.page = page;
        this.laneBytes = laneBytes;
        this.budget = budget;
        this.onChange = onChange;
    }

    @Override
    boolean starved() {
        return starved;
    }

    @Override
    void refill() {
        onChange.accept(this);
    }

    /** Books the segments that another front left in the lane, and moves those that have been read into the history. */
    void inherit() throws IOException {
        List<List<Long>> sizes = List.of(new ArrayList<>(), new ArrayList<>());
        for (Direction queue : Direction.values()) {
            for (long number = page.get(queue, Counter.SEGMENTS_DELETED);
                    number < page.get(queue, Counter.SEGMENTS_MADE);
                    number++) {
                Path segment = queue.segment(directory, number);
                // The spares of a lane that was closed are gone.
                sizes.get(queue.ordinal()).add(Files.exists(segment) ? QueueSegment.bytesOf(segment) : 0);
            }
        }
        budget.laneInherited();
        budget.inherit(laneBytes);
        for (Direction queue : Direction.values()) {
            unread(queue).addAll(sizes.get(queue.ordinal()));
            unread(queue).forEach(budget::inherit);
        }
        retainRead();
    }

    /** Opens the segments that the previous front had yet to write or to finish. It follows {@link #inherit}. */
    void reopen(LanePosition position) throws IOException {
        for (long number = position.nextRequestSegment();
                number < page.get(Direction.REQUEST, Counter.SEGMENTS_MADE);
                number++) {
            deliver(
                    Direction.REQUEST,
                    QueueSegment.open(Direction.REQUEST.segment(directory, number), QueueSegment.Use.WRITE));
        }
        long first = page.get(Direction.RETURN, Counter.SEGMENTS_READ);
        byte[] batch = new byte[Batch.MAX_BYTES];
        for (long number = first; number < page.get(Direction.RETURN, Counter.SEGMENTS_MADE); number++) {
            QueueSegment segment =
                    QueueSegment.open(Direction.RETURN.segment(directory, number), QueueSegment.Use.READ);
            for (long left = number == first ? position.batchesIntoSegment() : 0; left > 0; left--) {
                segment.read(batch);
            }
            deliver(Direction.RETURN, segment);
        }
        wakeUp.run();
    }

    /** The queues take turns, so that the history gives way at the same age in both. */
    private void retainRead() {
        for (boolean more = true; more; ) {
            boolean requests = retainIfRead(Direction.REQUEST);
            more = retainIfRead(Direction.RETURN) || requests;
        }
    }

    private boolean retainIfRead(Direction queue) {
        boolean read = !unread(queue).isEmpty() && oldest(queue) < page.get(queue, Counter.SEGMENTS_READ);
        if (read) {
            retain(queue);
        }
        return read;
    }

    /** Gives up what has been read and makes what is missing. After a failure the lane is starved until a success. */
    void roll() throws IOException {
        boolean changed = starved;
        try {
            retainRead();
            // Each queue gets its one essential segment before either gets a spare.
            for (int wanted = 1; wanted <= SEGMENTS_PER_QUEUE; wanted++) {
                for (Direction queue : Direction.values()) {
                    changed |= unread(queue).size() < wanted && make(queue);
                }
            }
            starved = false;
        } catch (IOException e) {
            starved = true;
            throw e;
        } finally {
            if (changed) {
                wakeUp.run();
            }
        }
    }

    private boolean make(Direction queue) throws IOException {
        long number = page.get(queue, Counter.SEGMENTS_MADE);
        int wanted = number < SEGMENTS_PER_QUEUE ? FIRST_BLOCK_BYTES : MAX_BLOCK_BYTES;
        int blockBytes = budget.reserveSegment(wanted, unread(queue).isEmpty());
        if (blockBytes == 0) {
            return false;
        }
        Path path = queue.segment(directory, number);
        QueueSegment segment;
        try {
            QueueSegment.Use use = queue == Direction.REQUEST ? QueueSegment.Use.WRITE : QueueSegment.Use.READ;
            segment = QueueSegment.create(path, blockBytes, use);
        } catch (IOException e) {
            budget.delete(path, QueueSegment.bytesFor(blockBytes));
            throw e;
        }
        unread(queue).add(QueueSegment.bytesFor(blockBytes));
        page.anchorClock();
        // Counted before the front can write to it, so that the flush of a batch also tells the worker where it is.
        page.countSegment(queue, Counter.SEGMENTS_MADE);
        deliver(queue, segment);
        return true;
    }

    /** What the worker read or wrote is kept for a while: it shows what a lost worker was doing. */
    @Override
    void release() {
        super.release();
        page.markClosed();
        for (Direction queue : Direction.values()) {
            while (!unread(queue).isEmpty() && oldest(queue) <= page.get(queue, Counter.SEGMENTS_READ)) {
                retain(queue);
            }
            for (long number = oldest(queue); !unread(queue).isEmpty(); number++) {
                budget.delete(queue.segment(directory, number), unread(queue).remove());
            }
        }
        budget.laneClosed();
        dropReference();
        onChange.accept(this);
    }

    boolean closed() {
        return page.closed();
    }

    private void retain(Direction queue) {
        long number = oldest(queue);
        references++;
        long bytes = unread(queue).remove();
        budget.retain(bytes, () -> {
            page.set(queue, Counter.SEGMENTS_DELETED, number + 1);
            budget.delete(queue.segment(directory, number), bytes);
            dropReference();
        });
    }

    private void dropReference() {
        if (--references == 0) {
            budget.delete(directory, laneBytes);
        }
    }

    private long oldest(Direction queue) {
        return page.get(queue, Counter.SEGMENTS_MADE) - unread(queue).size();
    }

    private Deque<Long> unread(Direction queue) {
        return unread.get(queue.ordinal());
    }
}
