package org.nexq.internal.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One process's claim to a role in a state directory. The kernel releases it however the process ends. */
public final class RoleLock implements AutoCloseable {
    /**
     * Closing any descriptor of a file drops all of a process's locks on it, so a second claim from this JVM must be
     * refused without opening the file. The map also keeps the channels from the garbage collector.
     */
    private static final Map<Path, FileChannel> HELD = new ConcurrentHashMap<>();

    private final Path file;
    private final FileChannel channel;

    private RoleLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static synchronized Optional<RoleLock> tryAcquire(Path file) {
        if (HELD.containsKey(file)) {
            return Optional.empty();
        }
        try {
            FileChannel channel = FileChannel.open(file, CREATE, WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                return Optional.empty();
            }
            HELD.put(file, channel);
            // Written over in place, which needs no free block: a front must be able to restart on a full disk.
            channel.write(ByteBuffer.wrap("%-19s\n".formatted(ownPid()).getBytes(US_ASCII)));
            return Optional.of(new RoleLock(file, channel));
        } catch (IOException e) {
            throw Failure.runtime("Cannot lock " + file, e);
        }
    }

    /** Returns the pid of the process that last took the lock. */
    static synchronized String holder(Path file) {
        try {
            return HELD.containsKey(file)
                    ? ownPid()
                    : Files.readString(file, US_ASCII).strip();
        } catch (IOException e) {
            return "unknown";
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            HELD.remove(file, channel);
        }
    }

    private static String ownPid() {
        return Long.toString(ProcessHandle.current().pid());
    }
}
