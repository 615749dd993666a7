package org.nexq.internal.launcher.options;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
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

    /** Gives {@code --config} to a command that has no other use for a config than to find its state directory. */
    public static void addFileOption(CommandSpec command) {
        if (command.findOption("--config") == null) {
            command.addOption(OptionSpec.builder("--config")
                    .type(Path.class)
                    .paramLabel("FILE")
                    .description("The config whose dir names the state directory (default: ./nexq.yaml).")
                    .build());
        }
    }

    /** Returns the config that a command's options name. */
    static ConfigSource of(CommandSpec command) {
        OptionSpec set = command.findOption("--set");
        return source(command.findOption("--config").getValue(), set == null ? List.of() : set.getValue());
    }

    public ConfigSource source() {
        return source(file, overrides);
    }

    private static ConfigSource source(@Nullable Path named, List<String> overrides) {
        Path chosen = named == null && Files.exists(DEFAULT_FILE, LinkOption.NOFOLLOW_LINKS) ? DEFAULT_FILE : named;
        return new ConfigSource(chosen, List.copyOf(overrides));
    }

    /**
     * Loads the config. If there is no config file, it takes the running server's config, and failing that the demo's.
     */
    public Config load(@Nullable StateDirectory state) {
        ConfigSource source = source();
        if (source.file() != null || state == null) {
            return source.load();
        }
        return new RunningServer(state)
                .serving()
                .map(server -> server.snapshot(state, source.overrides()).config())
                .orElseGet(source::load);
    }

    public Config load() {
        return source().load();
    }
}
