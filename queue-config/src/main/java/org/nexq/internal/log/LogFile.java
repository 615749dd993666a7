package org.nexq.internal.log;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LogConfig;
import org.nexq.internal.process.Failure;

/**
 * A file that rolls by size, into {@code NAME.1}, {@code NAME.2} and so on. It takes finished lines, other processes'
 * too. Logback's rolling appender would not take a path with a percent sign, and keeps its failures to itself.
 */
final class LogFile {
    private final Path file;
    private final LogConfig config;
    private @Nullable OutputStream out;
    private long size;
    private boolean failing;

    LogFile(Path file, LogConfig config) {
        this.file = file;
        this.config = config;
        try {
            open();
        } catch (IOException e) {
            throw Failure.usage("Cannot write log.file " + file, e);
        }
    }

    /** Returns a sentence when writing begins to fail, as on a full disk. Later writes try again. */
    synchronized Optional<String> write(byte[] lines) {
        try {
            if (size > 0 && size + lines.length > config.fileSize()) {
                roll();
            }
            (out == null ? open() : out).write(lines);
            size += lines.length;
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                failing = true;
                return Optional.of(
                        Failure.runtime("Cannot write log.file " + file, e).sentence());
            }
        }
        return Optional.empty();
    }

    /** The stream is no channel, since an interrupt would close that. */
    private OutputStream open() throws IOException {
        if (!Files.isDirectory(file.resolveSibling(""))) {
            Files.createDirectories(file.resolveSibling(""));
        }
        out = new FileOutputStream(file.toFile(), true);
        size = Files.size(file);
        return out;
    }

    private void roll() throws IOException {
        if (out != null) {
            out.close();
            out = null;
        }
        for (int number = config.oldFiles(); number > 0; number--) {
            Path newer = number == 1 ? file : Path.of(file + "." + (number - 1));
            if (Files.isRegularFile(newer)) {
                Files.move(newer, Path.of(file + "." + number), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        size = 0;
    }
}
