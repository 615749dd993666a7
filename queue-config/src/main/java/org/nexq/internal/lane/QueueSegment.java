package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.jspecify.annotations.Nullable;

/**
 * A Chronicle Queue of one file and one mapped block, all of it allocated on disk beforehand. This is the only class
 * that speaks to Chronicle.
 *
 * <p>One thread uses a segment at a time. Opening and closing take milliseconds, and belong on a background thread that
 * is never interrupted.
 */
final class QueueSegment implements AutoCloseable {
    static final int MIN_BLOCK_BYTES = 64 << 10;

    /** Chronicle's clock stands still at zero, so this is the only file that it ever rolls to. */
    private static final String DATA_FILE = "19700101F.cq4";

    private static final String METADATA_FILE = "metadata.cq4t";
    private static final int METADATA_FILE_BYTES = 128 << 10;
    private static final int METADATA_USED_BYTES = 8 << 10;
    private static final int DIRECTORY_BYTES = 4 << 10;
    /** Covers Chronicle's header and index at the start of the block, and its look ahead at the end. */
    private static final int RESERVED_BYTES = 2 << 10;
    /** Chronicle's length word, and its padding to the next one. */
    private static final int EXCERPT_OVERHEAD_BYTES = 8;

    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(MIN_BLOCK_BYTES);

    static {
        // Chronicle reads these once, as its classes load.
        for (String off : List.of(
                "chronicle.analytics.disable", // reports usage over the network
                "chronicle.announcer.disable", // prints a banner
                "chronicle.disk.monitor.disable", // polls from a thread, and remembers every directory
                "disable.perf.info",
                "disable.single.threaded.check", // segments are handed from thread to thread
                "disable.ctl.orphan.tracking")) { // keeps closed queues alive when assertions are on
            System.setProperty(off, "true");
        }
        // A segment that has been closed no longer holds its disk space.
        System.setProperty("background.releaser", "false");
        // No lane is read after its machine has stopped, so nothing needs to reach the disk.
        System.setProperty("mappedFile.defaultSyncMode", "NONE");
    }

    /** What a segment is opened for. */
    enum Use {
        WRITE,
        READ,
        /** Reading by a third process, which changes nothing. */
        OBSERVE
    }

    private final SingleChronicleQueue queue;
    private @Nullable ExcerptAppender appender;
    private @Nullable ExcerptTailer tailer;
    private int freeBytes;

    private QueueSegment(Path directory, int blockBytes, Use use) {
        freeBytes = blockBytes - RESERVED_BYTES;
        queue = SingleChronicleQueueBuilder.binary(directory)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0)
                .blockSize(blockBytes)
                // Nobody seeks, so the index is as small as Chronicle allows and never grows.
                .indexCount(8)
                .indexSpacing(1 << 20)
                .checkInterrupts(false)
                .readOnly(use == Use.OBSERVE)
                .build();
    }

    /** Loads Chronicle, which is most of the time that a process's first segment takes. */
    static void preload() {
        SingleChronicleQueueBuilder.addAliases();
    }

    /** The lengths of a segment's files. They take a little less than that on disk. */
    static long bytesFor(int blockBytes) {
        return dataFileBytes(blockBytes) + METADATA_FILE_BYTES + DIRECTORY_BYTES;
    }

    /** {@link #bytesFor} a segment that is on disk. */
    static long bytesOf(Path directory) throws IOException {
        return Files.size(directory.resolve(DATA_FILE)) + METADATA_FILE_BYTES + DIRECTORY_BYTES;
    }

    /** Makes a segment whose block is a power of two. After a failure the caller deletes the directory. */
    static QueueSegment create(Path directory, int blockBytes, Use use) throws IOException {
        Files.createDirectory(directory);
        allocate(directory.resolve(METADATA_FILE), METADATA_USED_BYTES);
        return prepare(directory, blockBytes, use, true);
    }

    static QueueSegment open(Path directory, Use use) throws IOException {
        long fileBytes = Files.size(directory.resolve(DATA_FILE));
        int blockBytes = Integer.highestOneBit((int) fileBytes - 1);
        if (fileBytes != dataFileBytes(blockBytes)) {
            throw new IOException("The segment " + directory + " has been cut short.");
        }
        return prepare(directory, blockBytes, use, false);
    }

    private static QueueSegment prepare(Path directory, int blockBytes, Use use, boolean fresh) throws IOException {
        QueueSegment segment = null;
        boolean ready = false;
        try {
            segment = new QueueSegment(directory, blockBytes, use);
            if (fresh) {
                segment.format(directory, blockBytes);
            }
            segment.position(use);
            ready = true;
            return segment;
        } catch (RuntimeException | InternalError e) {
            throw new IOException("Chronicle could not open " + directory + ": " + e, e);
        } finally {
            if (!ready && segment != null) {
                segment.close();
            }
        }
    }

    private void format(Path directory, int blockBytes) throws IOException {
        // The order matters: an appender that finds a file waits for somebody else to write its header.
        ExcerptAppender first = queue.createAppender();
        allocate(directory.resolve(DATA_FILE), blockBytes);
        try (DocumentContext metadata = first.writingDocument(true)) {
            metadata.wire().bytes().writeInt(Lane.FORMAT_VERSION);
        }
        appender = first;
    }

    private void position(Use use) {
        if (use != Use.WRITE) {
            tailer = queue.createTailer();
        } else if (appender == null) {
            appender = queue.createAppender();
        }
    }

    /** Whether a batch fits, with room left for the one that ends the segment. */
    boolean fits(int batchBytes) {
        return batchBytes + Batch.HEADER_BYTES + 2 * EXCERPT_OVERHEAD_BYTES <= freeBytes;
    }

    /** Publishes a batch that is already encoded, so that no failure can leave half of one for the reader. */
    void append(byte[] batch, int length) {
        // Unlike writeBytes, which goes word by word, this is one copy.
        try (DocumentContext excerpt = Objects.requireNonNull(appender).writingDocument()) {
            boolean whole = false;
            try {
                excerpt.wire().bytes().write(batch, 0, length);
                whole = true;
            } finally {
                if (!whole) {
                    excerpt.rollbackOnClose();
                }
            }
        }
        freeBytes -= length + EXCERPT_OVERHEAD_BYTES;
    }

    /** Copies the next batch and returns its length, or 0 if none has been published. */
    int read(byte[] into) {
        try (DocumentContext excerpt = Objects.requireNonNull(tailer).readingDocument()) {
            if (!excerpt.isPresent()) {
                return 0;
            }
            Bytes<?> bytes = excerpt.wire().bytes();
            long length = bytes.readRemaining();
            if (length < Batch.HEADER_BYTES || length > into.length) {
                throw new LaneException(queue.file() + " holds a batch of " + length + " bytes");
            }
            return bytes.read(into, 0, (int) length);
        }
    }

    @Override
    public void close() {
        queue.close();
    }

    /** Chronicle maps a quarter more than the block, which is never touched here. */
    private static long dataFileBytes(int blockBytes) {
        return (long) blockBytes + Math.max(blockBytes / 4, MIN_BLOCK_BYTES);
    }

    /** Chronicle's files are sparse. Real zeros turn a full disk into an exception here, not a fault in a write. */
    private static void allocate(Path path, int bytes) throws IOException {
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            ByteBuffer zeros = ZEROS.duplicate();
            int left = bytes;
            while (left > 0) {
                left -= file.write(zeros.clear().limit(Math.min(left, zeros.capacity())));
            }
        }
    }
}
