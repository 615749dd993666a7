package org.nexq.internal.lane;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.nexq.internal.envelope.EnvelopeKind;

/**
 * The words that the two ends of a lane share, in a mapped file. Every access is volatile, so a store is never
 * reordered with a later load: the doorbell depends on that.
 *
 * <p>The garbage collector unmaps the page, so a thread that outlives its lane cannot fault on it.
 */
final class ControlPage {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final String FILE = "control";
    private static final int CACHE_LINE = 64;
    private static final int PAGE = 4096;
    private static final long COMMITTING = 1L << 62;

    private static final int VERSION = 0;
    private static final int SPIN_NS = 8;
    private static final int WALL_OFFSET_NS = 16;
    private static final int WORKER_PID = 24;
    private static final int SEGMENT_EVENTS = 32;
    private static final int CLOSED = 40;
    private static final int ENVELOPE_VERSION = 48;
    private static final int FROM_EARLIER_RUN = 56;
    private static final int QUEUES = CACHE_LINE;
    private static final int QUEUE_BYTES = 4 * CACHE_LINE;
    private static final int SLOTS = QUEUES + 2 * QUEUE_BYTES;

    /** What each queue has a word for. Words that different threads write often lie on different cache lines. */
    enum Counter {
        BATCHES_WRITTEN(0),
        MESSAGES_WRITTEN(8),
        MESSAGES_READ(CACHE_LINE),
        READER_SLEEPS(2 * CACHE_LINE),
        SEGMENTS_MADE(3 * CACHE_LINE),
        /** By the worker. The front opens a segment before it counts it as made. */
        SEGMENTS_OPENED(3 * CACHE_LINE + 8),
        SEGMENTS_READ(3 * CACHE_LINE + 16),
        SEGMENTS_DELETED(3 * CACHE_LINE + 24);

        private final int offset;

        Counter(int offset) {
            this.offset = offset;
        }
    }

    private final ByteBuffer words;

    private ControlPage(ByteBuffer words) {
        this.words = words;
    }

    static int bytesFor(int slots) {
        return (SLOTS + slots * Long.BYTES + PAGE - 1) / PAGE * PAGE;
    }

    int bytes() {
        return words.capacity();
    }

    static ControlPage create(Path lane, int slots, long spinNs) throws IOException {
        // Written out rather than sparse: a full disk must fail here, and not in a mapped write.
        ByteBuffer content = ByteBuffer.allocate(bytesFor(slots)).order(ByteOrder.LITTLE_ENDIAN);
        content.putLong(VERSION, Lane.FORMAT_VERSION)
                .putLong(ENVELOPE_VERSION, EnvelopeKind.FORMAT_VERSION)
                .putLong(SPIN_NS, spinNs);
        Files.move(Files.write(lane.resolve(FILE + ".new"), content.array()), lane.resolve(FILE));
        return open(lane);
    }

    static ControlPage open(Path lane) throws IOException {
        try (FileChannel file =
                FileChannel.open(lane.resolve(FILE), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            if (file.size() < PAGE) {
                throw new IOException("The lane " + lane + " is incomplete.");
            }
            ControlPage page = new ControlPage(file.map(FileChannel.MapMode.READ_WRITE, 0, file.size()));
            if (page.get(VERSION) != Lane.FORMAT_VERSION) {
                throw new IOException("The lane " + lane + " has format " + page.get(VERSION)
                        + ", and this version of NexQ reads format " + Lane.FORMAT_VERSION + ".");
            }
            return page;
        }
    }

    long get(Direction queue, Counter counter) {
        return get(offset(queue, counter));
    }

    void set(Direction queue, Counter counter, long value) {
        set(offset(queue, counter), value);
    }

    /** Counts a segment as made or read, which the other end has to act on. */
    void countSegment(Direction queue, Counter counter) {
        increment(offset(queue, counter));
        increment(SEGMENT_EVENTS);
    }

    long segmentEvents() {
        return get(SEGMENT_EVENTS);
    }

    /** Clears the reader's sleeping flag. Whoever finds it set owes the reader a ring. */
    boolean claimDoorbell(Direction queue) {
        int offset = offset(queue, Counter.READER_SLEEPS);
        return get(offset) != 0 && WORD.compareAndSet(words, offset, 1L, 0L);
    }

    /**
     * A slot holds its call's sequence number while that is on offer, and its negation once it has started. From there
     * either the worker sets {@link #COMMITTING} on it, or the front clears the slot.
     */
    void offer(int slot, long sequence) {
        set(slotOffset(slot), sequence);
    }

    boolean tryStart(int slot, long sequence) {
        return WORD.compareAndSet(words, slotOffset(slot), sequence, -sequence);
    }

    boolean tryRevoke(int slot, long sequence) {
        return WORD.compareAndSet(words, slotOffset(slot), sequence, 0L);
    }

    boolean tryCommit(int slot, long sequence) {
        return WORD.compareAndSet(words, slotOffset(slot), -sequence, sequence | COMMITTING);
    }

    boolean tryCancel(int slot, long sequence) {
        return WORD.compareAndSet(words, slotOffset(slot), -sequence, 0L);
    }

    boolean isCommitting(int slot, long sequence) {
        return get(slotOffset(slot)) == (sequence | COMMITTING);
    }

    boolean hasStarted(int slot, long sequence) {
        return get(slotOffset(slot)) == -sequence || isCommitting(slot, sequence);
    }

    long spinNs() {
        return get(SPIN_NS);
    }

    /** Notes how {@link System#nanoTime()} relates to the wall clock, which may have been set since the last time. */
    void anchorClock() {
        set(WALL_OFFSET_NS, ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) - System.nanoTime());
    }

    Instant wallTime(long timestampNs) {
        return Instant.EPOCH.plusNanos(timestampNs + get(WALL_OFFSET_NS));
    }

    long workerPid() {
        return get(WORKER_PID);
    }

    void setWorkerPid(long pid) {
        set(WORKER_PID, pid);
    }

    boolean closed() {
        return get(CLOSED) != 0;
    }

    void markClosed() {
        set(CLOSED, 1);
    }

    boolean hasOwnEnvelopes() {
        return get(ENVELOPE_VERSION) == EnvelopeKind.FORMAT_VERSION;
    }

    /** Whether a later front has found it, so that its times may be from before the machine last booted. */
    boolean isFromEarlierRun() {
        return get(FROM_EARLIER_RUN) != 0;
    }

    void markFromEarlierRun() {
        set(FROM_EARLIER_RUN, 1);
    }

    private int slotOffset(int slot) {
        return SLOTS + Objects.checkIndex(slot, (words.capacity() - SLOTS) / Long.BYTES) * Long.BYTES;
    }

    private static int offset(Direction queue, Counter counter) {
        return QUEUES + queue.ordinal() * QUEUE_BYTES + counter.offset;
    }

    private long get(int offset) {
        return (long) WORD.getVolatile(words, offset);
    }

    private void set(int offset, long value) {
        WORD.setVolatile(words, offset, value);
    }

    private long increment(int offset) {
        return (long) WORD.getAndAdd(words, offset, 1L);
    }
}
