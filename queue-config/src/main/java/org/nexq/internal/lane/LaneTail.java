package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.lane.ControlPage.Counter;

/**
 * Reads along in one queue of a lane, from its oldest retained message. Neither end knows of it or waits for it, so
 * history may be deleted before it gets there.
 */
public final class LaneTail implements AutoCloseable {
    private final Path directory;
    private final Direction queue;
    private final ControlPage page;
    private final BatchDecoder decoder = new BatchDecoder();
    private @Nullable QueueSegment segment;
    private long number;
    private boolean overtaken;

    private LaneTail(Path directory, Direction queue, ControlPage page) {
        this.directory = directory;
        this.queue = queue;
        this.page = page;
    }

    public static LaneTail open(Path directory, Direction queue) throws IOException {
        ControlPage page = ControlPage.open(directory);
        if (!page.hasOwnEnvelopes()) {
            throw new IOException("The lane " + directory + " is from another version of NexQ.");
        }
        return new LaneTail(directory, queue, page);
    }

    /** Hands over the messages of one batch. False if there is none for now. */
    public boolean poll(MessageHandler handler) throws IOException {
        while (true) {
            QueueSegment current = segment == null ? openNext() : segment;
            if (current == null) {
                return false;
            }
            BatchDecoder.Found found = decoder.load(current);
            if (found == BatchDecoder.Found.BATCH) {
                decoder.deliver(handler);
                return true;
            }
            if (found == BatchDecoder.Found.NOTHING) {
                return false;
            }
            close();
            number++;
        }
    }

    /** Whether messages were deleted before this tail reached them, since the last time that this was asked. */
    public boolean wasOvertaken() {
        boolean was = overtaken;
        overtaken = false;
        return was;
    }

    /** Whether the front has closed the lane, so that nothing will follow what is there now. */
    public boolean laneClosed() {
        return page.closed();
    }

    /** Whether the worker has started a call, if that is still the last one that its slot held. */
    public boolean hasStarted(int slot, long sequence) {
        return page.hasStarted(slot, sequence);
    }

    public boolean isFromEarlierRun() {
        return page.isFromEarlierRun();
    }

    /** The names of its worker's games, in the order of their numbers in the envelopes. */
    public List<String> games() throws IOException {
        return Files.readAllLines(directory.resolve(Lane.GAMES_FILE));
    }

    public long workerPid() {
        return page.workerPid();
    }

    /** By the wall clock as it stood when the lane last got a segment. */
    public Instant wallTime(long timestampNs) {
        return page.wallTime(timestampNs);
    }

    @Override
    public void close() {
        if (segment != null) {
            segment.close();
            segment = null;
        }
    }

    /**
     * Opens only what the worker has opened already: opening takes a file lock, and the worker must not wait for it.
     */
    private @Nullable QueueSegment openNext() throws IOException {
        while (number < page.get(queue, Counter.SEGMENTS_OPENED)) {
            long oldest = page.get(queue, Counter.SEGMENTS_DELETED);
            if (number < oldest) {
                number = oldest;
                overtaken = true;
                decoder.resume();
                continue;
            }
            try {
                segment = QueueSegment.open(queue.segment(directory, number), QueueSegment.Use.OBSERVE);
                return segment;
            } catch (IOException e) {
                if (number >= page.get(queue, Counter.SEGMENTS_DELETED)) {
                    if (page.closed()) {
                        return null;
                    }
                    throw e;
                }
            }
        }
        return null;
    }
}
