package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.nexq.internal.process.FileTrees;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides how large a segment may be, and which old ones have to go for it.
 *
 * <p>Each queue has a right to one segment of the smallest size. Spares and larger segments come out of the first half
 * of the budget only, so that a few busy lanes never keep a new worker out. Segments that have been read are history:
 * they stay for {@code nexq trace}, and give way to anything else.
 */
final class DiskBudget {
    private static final Logger LOG = LoggerFactory.getLogger(LaneStore.class);

    /** Left to the store and the logs, whatever the lanes need. */
    private static final long FREE_BYTES_LEFT = 1 << 20;

    /** No history is kept on a disk with less than this free. */
    private static final long FREE_BYTES_FOR_HISTORY = 16 << 20;

    /** Four segments a lane, in half of the space. */
    private static final int SHARES_PER_LANE = 8;

    /** Says how many bytes the disk has left. */
    interface FreeSpace {
        long bytes() throws IOException;
    }

    private record Retained(long bytes, Runnable deletion) {}

    private final long maxBytes;
    private final long maxHistoryBytes;
    private final FreeSpace freeSpace;
    private final Deque<Retained> history = new ArrayDeque<>();
    private long historyBytes;
    private long liveBytes;
    private int lanes;
    private boolean diskLow;
    private volatile long usedBytes;

    DiskBudget(long maxBytes, long maxHistoryBytes, FreeSpace freeSpace) {
        this.maxBytes = maxBytes;
        this.maxHistoryBytes = maxHistoryBytes;
        this.freeSpace = freeSpace;
    }

    /** The only method that any thread may call. */
    long usedBytes() {
        return usedBytes;
    }

    /** Admits a lane whose directory and control page take this much, if its two essential segments fit as well. */
    void reserveLane(long bytes) throws IOException {
        long essential = bytes + 2 * QueueSegment.bytesFor(QueueSegment.MIN_BLOCK_BYTES);
        if (liveBytes + essential > maxBytes) {
            throw new IOException("queue.max-bytes (" + (maxBytes >> 10) + " KiB) has no room for more than " + lanes
                    + " workers; raise it.");
        }
        makeRoom(essential);
        lanes++;
        add(bytes);
    }

    /** Books files that another front made. */
    void inherit(long bytes) {
        add(bytes);
    }

    void laneInherited() {
        lanes++;
    }

    void laneClosed() {
        lanes--;
    }

    /**
     * Books a segment.
     *
     * @return its block size, or 0 if it is a spare that the budget cannot afford
     * @throws IOException if the disk is full
     */
    int reserveSegment(int wantedBlockBytes, boolean essential) throws IOException {
        long affordable = maxBytes / 2 - liveBytes;
        if (!essential && QueueSegment.bytesFor(QueueSegment.MIN_BLOCK_BYTES) > affordable) {
            return 0;
        }
        int blockBytes = shrink(wantedBlockBytes, Math.min(affordable, maxBytes / SHARES_PER_LANE / lanes));
        long free = makeRoom(QueueSegment.bytesFor(blockBytes));
        blockBytes = shrink(blockBytes, free / SHARES_PER_LANE);
        if (free < QueueSegment.bytesFor(blockBytes) + FREE_BYTES_LEFT) {
            throw new IOException("the disk is full (" + (free >> 10) + " KiB free)");
        }
        add(QueueSegment.bytesFor(blockBytes));
        return blockBytes;
    }

    /** Moves a segment that its reader is done with into the history. The deletion calls {@link #delete}. */
    void retain(long bytes, Runnable deletion) {
        history.add(new Retained(bytes, deletion));
        liveBytes -= bytes;
        historyBytes += bytes;
        while (historyBytes > maxHistoryBytes) {
            forgetOldest();
        }
    }

    void delete(Path path, long bytes) {
        try {
            FileTrees.delete(path);
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}", path, e.toString());
        }
        add(-bytes);
    }

    /** Deletes history until the bytes fit both the budget and the disk, and returns the disk's free space. */
    private long makeRoom(long bytes) throws IOException {
        long free = freeSpace.bytes();
        boolean dropped = false;
        while (!history.isEmpty() && (usedBytes + bytes > maxBytes || free < FREE_BYTES_FOR_HISTORY + bytes)) {
            dropped |= free < FREE_BYTES_FOR_HISTORY + bytes;
            forgetOldest();
            free = freeSpace.bytes();
        }
        if (dropped && !diskLow) {
            LOG.warn("The disk is nearly full, so less history is kept for nexq trace.");
        }
        diskLow = dropped || (diskLow && free < 4 * FREE_BYTES_FOR_HISTORY);
        return free;
    }

    private void forgetOldest() {
        Retained oldest = history.remove();
        historyBytes -= oldest.bytes();
        liveBytes += oldest.bytes();
        oldest.deletion().run();
    }

    private void add(long bytes) {
        liveBytes += bytes;
        usedBytes = liveBytes + historyBytes;
    }

    private static int shrink(int blockBytes, long limit) {
        int fitting = blockBytes;
        while (fitting > QueueSegment.MIN_BLOCK_BYTES && QueueSegment.bytesFor(fitting) > limit) {
            fitting /= 2;
        }
        return fitting;
    }
}
