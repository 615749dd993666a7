package org.nexq.internal.launcher.commands;

import org.jspecify.annotations.Nullable;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.process.ConfigSource;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run}. The commands that run a part of a server take the same, so one line serves them all. */
final class ServerOptions {
    @Mixin
    ConfigOptions config = new ConfigOptions();

    @Option(names = "--workers", paramLabel = "N", description = "Set both workers.min and workers.max.")
    @Nullable
    Integer workers;

    ConfigSource source() {
        ConfigSource source = config.source();
        return workers == null ? source : source.with("workers.min=" + workers, "workers.max=" + workers);
    }
}
