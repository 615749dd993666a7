package org.nexq.internal.config;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The {@code log} section.
 *
 * @param levels by logger name, or by the start of one
 * @param file where lines go besides standard error
 */
public record LogConfig(
        @Setting("info") Level level,
        @Setting("{}") Map<String, Level> levels,
        @Setting("text") Format format,
        @Nullable Path file,
        @Setting(value = "64MiB", bytes = true, min = 1024) long fileSize,
        @Setting(value = "5", max = 20) int oldFiles) {
    public enum Level {
        TRACE,
        DEBUG,
        INFO,
        WARN,
        ERROR,
        OFF
    }

    public enum Format {
        TEXT,
        JSON
    }
}
