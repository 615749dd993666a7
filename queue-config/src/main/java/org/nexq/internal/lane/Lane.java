package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.nexq.internal.lane.ControlPage.Counter;

/**
 * One end of a lane. It never blocks, and belongs to one thread, whose loop is:
 *
 * <pre>{@code
 * lane.poll(handler, batches);
 * lane.write(...);
 * if (lane.flush(nowNs)) ring the other end's doorbell;
 * if (lane.trySleep()) {
 *     block until the doorbell rings or the wake-up given at creation runs;
 *     lane.awake();
 * }
 * }</pre>
 *
 * <p>Flush on every turn, even with nothing written: that is also what keeps segments coming.
 */
public final class Lane implements WorkerLane, AutoCloseable {
    /** Covers the control page, the directory's layout and the batches. */
    public static final int FORMAT_VERSION = 1;

    public static final int MAX_MESSAGE_BYTES = 64 << 20;

    static final String DIRECTORY_PREFIX = "lane-";
    static final String GAMES_FILE = "games";

    private final Path directory;
    private final ControlPage page;
    private final Direction outgoing;
    private final Direction incoming;
    private final SegmentSupply supply;
    private final LaneWriter writer;
    private final LaneReader reader;
    private final long spinNs;
    private long segmentEvents;
    private long batchesAtLastIdle;
    private long idleSinceNs;
    private boolean roomReturned;
    private boolean closed;

    Lane(Path directory, ControlPage page, Direction outgoing, SegmentSupply supply) {
        this.directory = directory;
        this.page = page;
        this.outgoing = outgoing;
        this.incoming = outgoing.opposite();
        this.supply = supply;
        this.writer = new LaneWriter(outgoing, page, supply);
        this.reader = new LaneReader(incoming, page, supply);
        this.spinNs = page.spinNs();
        this.idleSinceNs = System.nanoTime();
    }

    /** Does the slow part of a process's first {@link #attach} ahead of time, from any thread. */
    public static void preload() {
        QueueSegment.preload();
    }

    /**
     * Opens the worker's end of a lane that the front has made. This blocks.
     *
     * @param wakeUp makes the lane's thread take a turn; called from a background thread
     */
    public static Lane attach(Path directory, Runnable wakeUp) throws IOException {
        ControlPage page = ControlPage.open(directory);
        if (page.workerPid() != 0 || page.closed()) {
            throw new IOException("The lane " + directory + " has been used before.");
        }
        page.setWorkerPid(ProcessHandle.current().pid());
        WorkerSupply supply = new WorkerSupply(directory, page, SegmentSupply.backgroundThread(), wakeUp);
        try {
            supply.open(Direction.REQUEST);
            supply.open(Direction.RETURN);
        } catch (IOException e) {
            supply.close();
            throw e;
        }
        return new Lane(directory, page, Direction.RETURN, supply);
    }

    /** The directories of the lanes in a store, those of workers that have gone included. */
    public static List<Path> list(Path root) throws IOException {
        try (Stream<Path> entries = Files.list(root)) {
            return entries.filter(entry -> entry.getFileName().toString().startsWith(DIRECTORY_PREFIX))
                    .toList();
        }
    }

    public Path directory() {
        return directory;
    }

    /**
     * Whether to write more now. It is false while the other end is too far behind or the disk is full, and the thread
     * is woken when that is over.
     */
    @Override
    public boolean hasRoom() {
        return !closed && !writer.backedUp() && !supply.starved();
    }

    /**
     * Copies a message into the open batch. Without {@linkplain #hasRoom() room} it waits in memory, in order, so that
     * an answer that is owed is never lost. The caller bounds how many of those there are.
     */
    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (length > MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException("A message of " + length + " bytes is too long for a lane");
        }
        if (!closed) {
            writer.write(bytes, offset, length);
        }
    }

    /** Closes the open batch, and says whether the caller must ring the other end's doorbell. */
    public boolean flush(long nowNs) {
        if (closed) {
            return false;
        }
        boolean wasBackedUp = writer.backedUp();
        boolean news = writer.flush(nowNs);
        roomReturned = wasBackedUp && !writer.backedUp();
        long events = page.segmentEvents();
        if (events != segmentEvents) {
            segmentEvents = events;
            supply.segmentsChanged();
            news = true;
        }
        return news && page.claimDoorbell(outgoing);
    }

    /** Whether all that was written before the last flush is in the queue, where it outlives this process. */
    public boolean flushed() {
        return !writer.backedUp();
    }

    /**
     * Hands over the messages of at most {@code maxBatches} batches, and returns the number of messages. Once the
     * worker is dead, one poll without a limit reads all that it wrote; what it was still writing is left out.
     *
     * @throws LaneException if the lane is damaged
     */
    @Override
    public int poll(MessageHandler handler, int maxBatches) {
        return reader.poll(handler, maxBatches);
    }

    /** Asks for the doorbell to be rung from now on, unless there is work. Says whether it is safe to block. */
    public boolean trySleep() {
        if (closed) {
            return true;
        }
        if (roomReturned || (spinNs > 0 && spinning())) {
            return false;
        }
        page.set(incoming, Counter.READER_SLEEPS, 1);
        if (reader.hasWork() || page.segmentEvents() != segmentEvents) {
            awake();
            return false;
        }
        return true;
    }

    /** Whether a message waits to be read. */
    public boolean hasWork() {
        return !closed && reader.hasWork();
    }

    /** Spares the other end from ringing until the next {@link #trySleep()}. */
    public void awake() {
        page.claimDoorbell(incoming);
    }

    /**
     * The front puts a call up for starting, before it writes it. Sequence numbers are positive and never repeat in a
     * slot.
     */
    @Override
    public void offer(int slot, long sequence) {
        page.offer(slot, sequence);
    }

    /** The worker claims a call, from any thread, just before its handler runs. False if it has been revoked. */
    public boolean tryStart(int slot, long sequence) {
        return page.tryStart(slot, sequence);
    }

    /** The front takes a call back. If this is true, the call has not started in this worker and never will. */
    @Override
    public boolean tryRevoke(int slot, long sequence) {
        return page.tryRevoke(slot, sequence);
    }

    /** The worker announces, from any thread, that a started call is about to commit. False if it was cancelled. */
    public boolean tryCommit(int slot, long sequence) {
        return page.tryCommit(slot, sequence);
    }

    /** The front gives a started call up. If this is true, the call has not committed and never will. */
    @Override
    public boolean tryCancel(int slot, long sequence) {
        return page.tryCancel(slot, sequence);
    }

    @Override
    public boolean isCommitting(int slot, long sequence) {
        return page.isCommitting(slot, sequence);
    }

    @Override
    public long messagesWritten() {
        return writer.messages();
    }

    public long batchesWritten() {
        return writer.batches();
    }

    public long messagesRead() {
        return reader.messages();
    }

    public long batchesRead() {
        return reader.batches();
    }

    /** How many of this end's messages the other end has read. It stands still while that end is stuck. */
    @Override
    public long messagesReadByPeer() {
        return page.get(outgoing, Counter.MESSAGES_READ);
    }

    /** How many of the other end's messages wait for this one. */
    @Override
    public long backlog() {
        return Math.max(0, page.get(incoming, Counter.MESSAGES_WRITTEN) - reader.messages());
    }

    /** Whether the front's end, just after a flush, holds nothing in memory that another front would miss. */
    public boolean canHandOver() {
        return flushed() && reader.isBetweenMessages();
    }

    /** Ends the front's request segment, so that no segment ever has two writers. Either front may go on from there. */
    public LanePosition handOver() {
        long nextSegment = writer.endSegment();
        return new LanePosition(
                directory.toFile().getName(),
                writer.messages(),
                writer.batches(),
                nextSegment,
                reader.messages(),
                reader.batches(),
                reader.batchesIntoSegment());
    }

    void continueAt(LanePosition position) {
        writer.continueAt(position);
        reader.continueAt(position);
    }

    /** Lets go of the files without blocking. Closing the front's end turns the lane into history. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            writer.close();
            reader.close();
            supply.close();
        }
    }

    private boolean spinning() {
        long nowNs = System.nanoTime();
        long batches = reader.batches() + writer.batches();
        if (batches != batchesAtLastIdle) {
            batchesAtLastIdle = batches;
            idleSinceNs = nowNs;
        }
        return nowNs - idleSinceNs < spinNs;
    }
}
