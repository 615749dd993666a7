package org.nexq.internal.launcher.options;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.launcher.process.ConfigSource;
import picocli.CommandLine.Option;

/** {@code --config} and {@code --set}. */
public final class ConfigOptions {
    /** The config that is read when none is named. */
    public static final Path DEFAULT_FILE = Path.of("nexq.yaml");

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The config (default: ./nexq.yaml, or the demo if there is none).")
    @Nullable
    Path file;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Override a key of the config, as in --set listen.auth-port=7000.")
    List<String> overrides = new ArrayList<>();

    public ConfigSource source() {
        Path chosen = file == null && Files.exists(DEFAULT_FILE) ? DEFAULT_FILE : file;
        return new ConfigSource(chosen, List.copyOf(overrides));
    }

    public Config load() {
        return source().load();
    }
}
