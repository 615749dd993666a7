package org.nexq.internal.backup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.FileStore;
import org.nexq.internal.config.S3Config;
import org.nexq.internal.files.S3Files;
import org.nexq.internal.process.Failure;

/** The files of a nex-go server: a directory, or a place in an S3 bucket. */
public final class SourceFiles implements AutoCloseable {
    private final @Nullable Path directory;
    private final @Nullable S3Files bucket;

    private SourceFiles(@Nullable Path directory, @Nullable S3Files bucket) {
        this.directory = directory;
        this.bucket = bucket;
    }

    /** {@code place} is what {@code --files} was given, if anything. */
    public static SourceFiles at(@Nullable String place) {
        if (place == null) {
            return new SourceFiles(null, null);
        } else if (place.contains("://")) {
            return new SourceFiles(null, new S3Files(S3Config.ofOption("--files", place), "", S3Files.COMMAND_TIMEOUT));
        } else if (!Files.isDirectory(Path.of(place))) {
            throw Failure.usage("--files names " + place + ", which is no directory.");
        }
        return new SourceFiles(Path.of(place), null);
    }

    byte[] read(String path, int size) {
        Optional<byte[]> contents;
        try {
            contents = find(path);
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the file " + path, e);
        }
        if (contents.isEmpty()) {
            throw new IllegalArgumentException("its file " + path + " is missing");
        } else if (contents.get().length != size) {
            throw new IllegalArgumentException("its file " + path + " does not have " + size + " bytes");
        }
        return contents.get();
    }

    private Optional<byte[]> find(String path) throws IOException {
        if (bucket != null) {
            return bucket.get(path);
        } else if (directory == null) {
            throw new IllegalArgumentException("it has a file; say where those are with --files");
        }
        try (InputStream in = Files.newInputStream(directory.resolve(path))) {
            return Optional.of(in.readNBytes(FileStore.MAX_SIZE + 1));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        if (bucket != null) {
            bucket.close();
        }
    }
}
