package org.nexq.internal.transfer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.nexq.internal.process.FileTrees;

/** A file of the embedded server while it is written. It gets its name only once it is whole and on the disk. */
public final class PartialFile implements Closeable {
    /** What its name ends in meanwhile. */
    public static final String SUFFIX = ".part";

    private static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

    private final Path file;
    private final Path partial;
    private final FileChannel channel;

    public PartialFile(Path file) throws IOException {
        this.file = file;
        partial = Path.of(file + SUFFIX);
        makeDirectoryOf(file);
        channel = FileChannel.open(
                partial, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
    }

    public void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    public void finish() throws IOException {
        channel.force(true);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        FileTrees.syncDirectoryOf(file);
    }

    /** Removes what was not finished. */
    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(partial);
        }
    }

    private static void makeDirectoryOf(Path path) throws IOException {
        Path directory = Objects.requireNonNull(path.getParent());
        if (!Files.isDirectory(directory)) {
            makeDirectoryOf(directory);
            Files.createDirectories(directory, OWNER_ONLY);
            FileTrees.syncDirectoryOf(directory);
        }
    }
}
