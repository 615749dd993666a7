package org.nexq.internal.launcher.serve;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;

/**
 * Notices changes to the files that a reload reads. It polls, because a build deletes and remakes the directory that a
 * watch would be on, and because a jar is only of use once it has stopped growing.
 */
final class FileWatcher {
    private record Stamp(File file, long modifiedMs, long bytes) {}

    private final @Nullable Path configFile;
    private List<Stamp> loaded;
    private List<Stamp> lastSeen;

    FileWatcher(@Nullable Path configFile, Config config) {
        this.configFile = configFile;
        loaded = stamps(configFile, config);
        lastSeen = loaded;
    }

    /**
     * Whether the files have changed since this last returned true, and have stayed the same since the previous call.
     */
    boolean haveChanged(Config config) {
        List<Stamp> now;
        try {
            now = stamps(configFile, config);
        } catch (Failure e) {
            return false; // The directory went away while it was being listed.
        }
        boolean settled = now.equals(lastSeen) && !now.equals(loaded);
        lastSeen = now;
        if (settled) {
            loaded = now;
        }
        return settled;
    }

    private static List<Stamp> stamps(@Nullable Path configFile, Config config) {
        return Stream.concat(
                        Stream.of(configFile),
                        config.hosted().stream()
                                .flatMap(game -> Stream.concat(
                                        Stream.of(game.accounts()), PluginJars.jarsIn(game.pluginDir()).stream())))
                .filter(Objects::nonNull)
                .map(Path::toFile)
                .map(file -> new Stamp(file, file.lastModified(), file.length()))
                .toList();
    }
}
