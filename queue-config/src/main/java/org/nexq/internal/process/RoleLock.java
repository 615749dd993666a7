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

    static synchronized RoleLock acquire(Path file, String role, Path directory) {
        String self = Long.toString(ProcessHandle.current().pid());
        if (HELD.containsKey(file)) {
            throw inUse(directory, role, self);
        }
        try {
            FileChannel channel = FileChannel.open(file, CREATE, WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse(directory, role, Files.readString(file, US_ASCII).strip());
            }
            // Written over in place, which needs no free block: a front must be able to restart on a full disk.
            channel.write(ByteBuffer.wrap("%-19s\n".formatted(self).getBytes(US_ASCII)));
            HELD.put(file, channel);
            return new RoleLock(file, channel);
        } catch (IOException e) {
            throw Failure.runtime("Cannot lock " + file, e);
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

    private static Failure inUse(Path directory, String role, String pid) {
        return Failure.runtime(
                "The state directory %s is in use by another %s%s; stop it, or choose another with --dir."
                        .formatted(directory, role, pid.isEmpty() ? "" : " (pid " + pid + ")"));
    }
}
