package org.nexq.internal.launcher.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.ConfigLoader;

/**
 * Where a config comes from, so that a reload can read it again.
 *
 * @param file null for the demo
 * @param overrides each {@code KEY=VALUE}; a later one wins
 */
public record ConfigSource(@Nullable Path file, List<String> overrides) {
    public Config load() {
        return load(System.getenv());
    }

    public Config load(Map<String, String> environment) {
        return ConfigLoader.load(file, file, overrides, environment);
    }

    /** Lays overrides over the file, but under those of the command line. */
    public ConfigSource withDefaults(String... defaults) {
        return new ConfigSource(
                file, Stream.concat(Stream.of(defaults), overrides.stream()).toList());
    }

    public ConfigSource with(String... more) {
        return with(List.of(more));
    }

    public ConfigSource with(List<String> more) {
        return new ConfigSource(
                file, Stream.concat(overrides.stream(), more.stream()).toList());
    }

    /** The names of the variables that it may read. */
    public Set<String> variables() throws IOException {
        String text =
                (file == null ? "" : Files.readString(file, StandardCharsets.ISO_8859_1)) + String.join(" ", overrides);
        return Pattern.compile("\\$\\{(\\w+)")
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    /** Whether both name one file, by whatever path. */
    public boolean hasSameFileAs(ConfigSource other) {
        try {
            return file != null && other.file != null && Files.isSameFile(file, other.file);
        } catch (IOException e) {
            return false;
        }
    }
}
