package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;

/** The workers that run from one snapshot. Each reload makes the next. */
public final class Generation {
    private static final String DIRECTORY = "generations";

    /** What the front and its workers must agree on, and the front reads only once. */
    private static final Map<String, Function<Config, ?>> SHARED = new LinkedHashMap<>();

    static {
        // The game holds these two as well, so they come first, to be named as themselves.
        SHARED.put("limits.list-length", config -> config.limits().listLength());
        SHARED.put("limits.nesting-depth", config -> config.limits().nestingDepth());
        SHARED.put("limits.session-bytes", config -> config.limits().sessionBytes());
        SHARED.put("workers.call-timeout", config -> config.workers().callTimeout());
        SHARED.put("game", Config::game);
        SHARED.put("listen", Config::listen);
        SHARED.put("store", Config::store);
        SHARED.put("cluster", Config::cluster);
        SHARED.put("the list of pools", config -> config.pools().keySet());
        SHARED.put(
                "a pool's exclusive key",
                config -> config.pools().keySet().stream()
                        .filter(name -> pool(config, name).exclusive())
                        .sorted()
                        .toList());
    }

    private final int number;
    private final Snapshot snapshot;

    private Generation(int number, Snapshot snapshot) {
        this.number = number;
        this.snapshot = snapshot;
    }

    /** Takes the first snapshot, and removes those of an earlier run. The caller holds the server's lock. */
    public static Generation first(ConfigSource source, StateDirectory state) {
        Snapshot.delete(state.root().resolve(DIRECTORY));
        return new Generation(1, Snapshot.take(source, directory(state, 1)));
    }

    /** Returns the newest snapshot of the server that runs in a directory, or last did. */
    public static Snapshot latest(StateDirectory state) {
        try (Stream<Path> directories = Files.list(state.root().resolve(DIRECTORY))) {
            int number = directories
                    .map(directory -> String.valueOf(directory.getFileName()))
                    .filter(name -> name.matches("\\d{1,9}"))
                    .mapToInt(Integer::parseInt)
                    .max()
                    .orElse(1);
            return Snapshot.open(directory(state, number));
        } catch (IOException e) {
            throw Failure.runtime("Cannot find the config of a server in " + state, e);
        }
    }

    /**
     * Takes a snapshot of the files as they are now.
     *
     * @throws Failure if they have a mistake, or a change that needs a restart
     */
    public Generation successor(int number, ConfigSource source, StateDirectory state) {
        Path directory = directory(state, number);
        try {
            Snapshot next = Snapshot.take(source, directory);
            SHARED.forEach((name, part) -> {
                if (!Objects.equals(part.apply(config()), part.apply(next.config()))) {
                    throw Failure.usage("The config has a change to " + name + ", which needs a restart.");
                }
            });
            return new Generation(number, next);
        } catch (Failure e) {
            Snapshot.delete(directory);
            throw e;
        }
    }

    public int number() {
        return number;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Config config() {
        return snapshot.config();
    }

    PoolConfig pool(String name) {
        return pool(config(), name);
    }

    private static PoolConfig pool(Config config, String name) {
        return Objects.requireNonNull(config.pools().get(name));
    }

    private static Path directory(StateDirectory state, int number) {
        return state.subdirectory(DIRECTORY).resolve(Integer.toString(number));
    }
}
