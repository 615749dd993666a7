package org.nexq.internal.lane;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.EnvelopeKind;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.UnrunCall;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the newest {@link UnrunCall}s for {@code nexq trace}, in a few numbered files beside the lanes. Each record
 * follows its length. A thread of its own writes them, and what it cannot keep up with is left out.
 */
public final class UnrunCallLog implements AutoCloseable {
    public static final int MAX_BODY_BYTES = 64 << 10;

    private static final Logger LOG = LoggerFactory.getLogger(UnrunCallLog.class);
    private static final int FILE_BYTES = 1 << 20;
    private static final int FILES = 4;

    private final Path directory;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Threads.daemons("unrun-calls"));
    private final AtomicInteger unwrittenBytes = new AtomicInteger();
    private @Nullable Path file;

    public UnrunCallLog(Path lanes) {
        directory = directoryIn(lanes);
    }

    /** Each format has its own directory, so that no reader meets another's records. */
    static Path directoryIn(Path lanes) {
        return lanes.resolve("unrun-" + EnvelopeKind.FORMAT_VERSION);
    }

    public void add(UnrunCall call) {
        if (unwrittenBytes.get() < FILE_BYTES) {
            byte[] record = new EnvelopeWriter().value(call).toByteArray();
            unwrittenBytes.addAndGet(record.length);
            writer.execute(() -> write(record));
        }
    }

    @Override
    public void close() {
        Threads.finish(writer, Duration.ofSeconds(1));
    }

    private void write(byte[] record) {
        try {
            if (file == null || Files.size(file) >= FILE_BYTES) {
                file = nextFile();
            }
            byte[] framed = ByteBuffer.allocate(Integer.BYTES + record.length)
                    .putInt(record.length)
                    .put(record)
                    .array();
            Files.write(file, framed, StandardOpenOption.APPEND);
        } catch (IOException e) {
            // Nothing may follow a record that was written in part.
            file = null;
            LOG.debug("A refused call is left out of the trace: {}", e.toString());
        } finally {
            unwrittenBytes.addAndGet(-record.length);
        }
    }

    private Path nextFile() throws IOException {
        List<Path> files = FileTrees.numbered(Files.createDirectories(directory));
        for (int i = 0; i <= files.size() - FILES; i++) {
            Files.deleteIfExists(files.get(i));
        }
        int last = files.isEmpty() ? 0 : numberOf(files.get(files.size() - 1));
        return Files.createFile(directory.resolve(Integer.toString(last + 1)));
    }

    static int numberOf(Path file) {
        return Integer.parseInt(file.toFile().getName());
    }
}
