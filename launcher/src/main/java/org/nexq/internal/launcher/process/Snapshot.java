package org.nexq.internal.launcher.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.config.Config;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.worker.Worker;

/**
 * A private copy of the config, the accounts and the plugin jars. A process that starts from it gets what its
 * predecessor had, whatever the operator has done to the originals since.
 */
public record Snapshot(Path directory, Config config) {
    private static final String CONFIG = "nexq.yaml";
    private static final String SOURCE = "source";
    private static final String ACCOUNTS = "accounts.yaml";
    private static final String PLUGINS = "plugins";

    /** No argument of a command can hold this character. */
    private static final String SEPARATOR = "\0";

    /** Copies and checks the present files, in place of whatever {@code directory} held. */
    public static Snapshot take(ConfigSource source, Path directory) {
        try {
            delete(directory);
            Files.createDirectories(directory.resolve(PLUGINS));
            Path file = source.file();
            if (file != null) {
                copy("the config", file, directory.resolve(CONFIG));
            }
            Files.writeString(
                    directory.resolve(SOURCE),
                    (file == null ? "" : file.toAbsolutePath())
                            + SEPARATOR
                            + String.join(SEPARATOR, source.overrides()));
            Snapshot snapshot = open(directory);
            snapshot.copyAccountsAndPlugins();
            return snapshot;
        } catch (IOException e) {
            throw Failure.runtime("Cannot write to " + directory, e);
        }
    }

    /** Opens a snapshot that another process took. */
    public static Snapshot open(Path directory) {
        List<String> source;
        try {
            source = List.of(Files.readString(directory.resolve(SOURCE)).split(SEPARATOR, -1));
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the snapshot " + directory, e);
        }
        String origin = source.get(0);
        List<String> overrides =
                source.stream().skip(1).filter(override -> !override.isEmpty()).toList();
        Config config = origin.isEmpty()
                ? Config.load(null, overrides)
                : Config.load(directory.resolve(CONFIG), Path.of(origin), overrides);
        return new Snapshot(directory, config);
    }

    public Worker.Options workerOptions(String pool, int generation, boolean standby) {
        return new Worker.Options(
                pool, generation, standby, Installation.stockPlugins(), directory.resolve(PLUGINS), accounts());
    }

    /** Rewords a failure so that it names the operator's files, not their copies. */
    public Failure blameOriginals(Failure failure) {
        String sentence = failure.sentence()
                .replace(
                        directory.resolve(PLUGINS).toString(),
                        config.pluginDir().toString())
                .replace(directory.resolve(ACCOUNTS).toString(), String.valueOf(config.accounts()));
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

    private @Nullable Path accounts() {
        return config.accounts() == null ? null : directory.resolve(ACCOUNTS);
    }

    private void copyAccountsAndPlugins() throws IOException {
        Path accounts = config.accounts();
        if (accounts != null) {
            copy("the accounts file", accounts, directory.resolve(ACCOUNTS));
            AccountsFile.read(directory.resolve(ACCOUNTS), accounts);
        }
        for (Path jar : PluginJars.jarsIn(config.pluginDir())) {
            copy("the plugin", jar, directory.resolve(PLUGINS).resolve(jar.getFileName()));
        }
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
