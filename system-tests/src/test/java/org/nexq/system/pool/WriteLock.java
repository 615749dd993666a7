package org.nexq.system.pool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.nexq.internal.lane.Lane;

/** Chronicle's own sign that a process is in the middle of an append: its pid, in the queue's metadata. */
record WriteLock(FileChannel metadata, long pid) implements AutoCloseable {
    private static final String KEY = "chronicle.write.lock";
    private static final int SEARCHED_BYTES = 2048;
    /** A type code and padding lie between the key and its value. */
    private static final int MAX_GAP_BYTES = 16;

    /** The return queue's lock that this process holds, if any. It can be read even after its file is deleted. */
    static Optional<WriteLock> heldBy(long pid, Path lanes) throws IOException {
        for (Path lane : Lane.list(lanes)) {
            for (Path segment : returnSegments(lane)) {
                try {
                    WriteLock lock = new WriteLock(FileChannel.open(segment.resolve("metadata.cq4t")), pid);
                    if (lock.isHeld()) {
                        return Optional.of(lock);
                    }
                    lock.close();
                } catch (NoSuchFileException deletedMeanwhile) {
                    continue;
                }
            }
        }
        return Optional.empty();
    }

    boolean isHeld() throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(SEARCHED_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        metadata.read(bytes, 0);
        int key = new String(bytes.array(), StandardCharsets.ISO_8859_1).indexOf(KEY);
        return key >= 0
                && IntStream.rangeClosed(0, MAX_GAP_BYTES)
                        .anyMatch(gap -> bytes.getLong(key + KEY.length() + gap) == pid);
    }

    @Override
    public void close() throws IOException {
        metadata.close();
    }

    private static List<Path> returnSegments(Path lane) throws IOException {
        try (Stream<Path> entries = Files.list(lane)) {
            return entries.filter(entry -> entry.getFileName().toString().startsWith("return-"))
                    .toList();
        } catch (NoSuchFileException | UncheckedIOException deletedMeanwhile) {
            return List.of();
        }
    }
}
