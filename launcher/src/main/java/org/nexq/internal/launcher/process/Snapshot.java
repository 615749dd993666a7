package org.nexq.internal.launcher.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.ConfigLoader;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.config.PythonConfig;
import org.nexq.internal.control.AccountsCopy;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.python.ScriptImage;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;

/**
 * A private copy of the config, the accounts, the plugin jars and the scripts. A process that starts from it gets what
 * its predecessor had, whatever the operator has done to the originals since.
 */
public record Snapshot(Path directory, Config config) {
    private static final String CONFIG = "nexq.yaml";
    private static final String SOURCE = "source";
    private static final String ACCOUNTS = "accounts";
    private static final String PLUGINS = "plugins";

    /** No argument of a command can hold this character. */
    private static final String SEPARATOR = "\0";

    /** Copies and checks the present files, in place of whatever {@code directory} held. A failure leaves no copy. */
    public static Snapshot take(ConfigSource source, Path directory, Map<String, String> environment) {
        boolean whole = false;
        try {
            delete(directory);
            Files.createDirectories(directory);
            Path file = source.file();
            if (file != null) {
                copy("the config", file, directory.resolve(CONFIG));
            }
            Files.writeString(
                    directory.resolve(SOURCE),
                    (file == null ? "" : file.toAbsolutePath())
                            + SEPARATOR
                            + String.join(SEPARATOR, source.overrides()));
            Snapshot snapshot = open(directory, List.of(), environment);
            snapshot.copyAccountsAndPlugins();
            whole = true;
            return snapshot;
        } catch (IOException e) {
            throw Failure.runtime("Cannot write to " + directory, e);
        } finally {
            if (!whole) {
                delete(directory);
            }
        }
    }

    /** Opens a snapshot, with more overrides on top of those that it was taken with. */
    public static Snapshot open(Path directory, List<String> overrides, Map<String, String> environment) {
        ConfigSource source = sourceOf(directory).with(overrides);
        Path copy = source.file() == null ? null : directory.resolve(CONFIG);
        return new Snapshot(directory, ConfigLoader.load(copy, source.file(), source.overrides(), environment));
    }

    /** Returns what the snapshot in a directory was taken from. */
    public static ConfigSource sourceOf(Path directory) {
        List<String> parts;
        try {
            parts = List.of(Files.readString(directory.resolve(SOURCE)).split(SEPARATOR, -1));
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the snapshot " + directory, e);
        }
        return new ConfigSource(
                parts.get(0).isEmpty() ? null : Path.of(parts.get(0)),
                parts.stream().skip(1).filter(override -> !override.isEmpty()).toList());
    }

    /** Returns the directory with each game's {@link AccountsCopy}, of the snapshot in a directory. */
    public static Path accountsIn(Path directory) {
        return directory.resolve(ACCOUNTS);
    }

    /**
     * Runs a worker from this snapshot on the calling thread, until it has left its pool.
     *
     * @param onOpened gets the worker once it has loaded its plugins, before it joins the front
     */
    public void runWorker(
            StateDirectory state, String pool, int generation, boolean standby, Consumer<Worker> onOpened) {
        try {
            Worker worker = Worker.open(
                    config,
                    state,
                    new Worker.Options(
                            pool,
                            generation,
                            standby,
                            Installation.stockPlugins(),
                            this::pluginsOf,
                            accountsIn(directory),
                            this::imageOf));
            onOpened.accept(worker);
            worker.run();
        } catch (Failure e) {
            throw withOriginalPaths(e);
        }
    }

    /** Loads the plugins for their declarations alone. */
    public LoadedPlugins inspectPlugins(Predicate<GameConfig> games) {
        return LoadedPlugins.inspect(
                config,
                new Worker.Options(
                        PoolConfig.DEFAULT,
                        0,
                        false,
                        Installation.stockPlugins(),
                        this::pluginsOf,
                        null,
                        this::imageOf),
                games);
    }

    public ScriptImage imageOf(String name, PythonConfig script) {
        return ScriptImage.read(imageFile(name));
    }

    /** Rewords a failure so that it names the operator's files, not their copies. */
    public Failure withOriginalPaths(Failure failure) {
        String sentence = failure.sentence();
        for (GameConfig game : config.hosted()) {
            sentence = sentence.replace(
                    pluginsOf(game).toString(), game.pluginDir().toString());
        }
        return new Failure(failure.exitCode(), sentence, failure);
    }

    /** Removes a directory and all in it, as far as it can. What stays goes when the name is next used. */
    public static void delete(Path directory) {
        try {
            FileTrees.delete(directory);
        } catch (IOException e) {
            // Nothing reads it any more.
        }
    }

    private void copyAccountsAndPlugins() throws IOException {
        AccountsCopy.writeAll(accountsIn(directory), config);
        for (Map.Entry<String, PythonConfig> script : config.python().entrySet()) {
            Files.write(
                    imageFile(script.getKey()),
                    ControlProtocol.line(Worker.Options.inPlace(Installation.stockPlugins())
                            .scripts()
                            .apply(script.getKey(), script.getValue())));
        }
        for (GameConfig game : config.hosted()) {
            if (Files.notExists(pluginsOf(game))) {
                Files.createDirectory(pluginsOf(game));
                for (Path jar : PluginJars.jarsIn(game.pluginDir())) {
                    copy("the plugin", jar, pluginsOf(game).resolve(jar.getFileName()));
                }
            }
        }
    }

    private Path imageFile(String name) {
        return directory.resolve("python." + name + ".json");
    }

    /** The copy of a game's plugin directory. */
    private Path pluginsOf(GameConfig game) {
        return directory.resolve(game.pluginDir().equals(config.pluginDir()) ? PLUGINS : game.name() + "." + PLUGINS);
    }

    /** An original that cannot be read is the operator's mistake; a copy that cannot be written is not. */
    private static void copy(String what, Path original, Path copy) throws IOException {
        if (Files.isDirectory(original)) {
            throw Failure.usage("Cannot read " + what + " " + original + ": it is a directory.");
        }
        InputStream in;
        try {
            in = Files.newInputStream(original);
        } catch (IOException e) {
            throw Failure.usage("Cannot read " + what + " " + original, e);
        }
        try (in) {
            Files.copy(in, copy);
        }
    }
}
