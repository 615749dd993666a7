package org.nexq.internal.launcher.options;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.ConfigLoader;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code --dir}, which every command takes, and what names the state directory without it. */
public final class DirOption {
    private static final Path DEFAULT = Path.of("run");

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "The state directory (default: $NEXQ_DIR, the config's dir, or ./run).")
    @Nullable
    Path path;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command = CommandSpec.create();

    /** Returns the value of the option itself. */
    public Optional<Path> typed() {
        return Optional.ofNullable(path);
    }

    /** Returns the directory of a server that may be running, and touches nothing. */
    public StateDirectory existing() {
        return StateDirectory.at(named().orElseGet(this::findByConfig));
    }

    /**
     * Returns the directory, and makes it if it is missing. Refuses to make a new one if this config's state seems to
     * be in another.
     */
    public StateDirectory create() {
        return StateDirectory.create(named().orElseGet(this::chooseByConfig));
    }

    private Optional<Path> named() {
        return typed().or(() -> Optional.ofNullable(System.getenv("NEXQ_DIR")).map(Path::of));
    }

    private Path findByConfig() {
        ConfigSource source = ConfigOptions.of(command);
        try {
            return ConfigLoader.readDir(source.file(), source.overrides())
                    .or(() -> stateBesideConfig(source).filter(beside -> !hasState(DEFAULT)))
                    .orElse(DEFAULT);
        } catch (Failure e) {
            // A config that is being edited must not keep anyone from the server that runs from it.
            return lastRunOf(source).orElseThrow(() -> e);
        }
    }

    private Path chooseByConfig() {
        ConfigSource source = ConfigOptions.of(command);
        Optional<Path> key = ConfigLoader.readDir(source.file(), source.overrides());
        Path chosen = key.orElse(DEFAULT);
        Optional<Path> other = key.isEmpty() ? stateBesideConfig(source) : lastRunOf(source);
        if (!hasState(chosen) && other.isPresent()) {
            throw Failure.usage("The state directory %s would be new, although %s has a server's state; %s."
                    .formatted(
                            StateDirectory.at(chosen),
                            StateDirectory.at(other.get()),
                            key.isEmpty()
                                    ? "write \"dir: run\" in " + source.file() + " to use that, or name one with --dir"
                                    : "move that there, or name one with --dir"));
        }
        return chosen;
    }

    /** A directory in one of the usual places that last ran from this config. */
    private static Optional<Path> lastRunOf(ConfigSource source) {
        return Stream.concat(Stream.of(DEFAULT), stateBesideConfig(source).stream())
                .filter(directory -> lastRanFrom(directory, source))
                .findFirst();
    }

    private static Optional<Path> stateBesideConfig(ConfigSource source) {
        return Optional.ofNullable(source.file())
                .map(file -> file.resolveSibling(DEFAULT))
                .filter(DirOption::hasState);
    }

    private static boolean hasState(Path directory) {
        return StateDirectory.at(directory).exists();
    }

    private static boolean lastRanFrom(Path directory, ConfigSource source) {
        return Generation.lastSource(StateDirectory.at(directory))
                .filter(source::hasSameFileAs)
                .isPresent();
    }
}
