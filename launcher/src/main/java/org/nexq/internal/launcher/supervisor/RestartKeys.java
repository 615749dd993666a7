package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.ConfigValues;
import org.nexq.internal.process.Failure;

/** Finds the config changes that need a new front. A change to any key does, unless the key is listed here. */
public final class RestartKeys {
    /** Read only by workers and by the supervisor, which both take them from the newest generation. */
    private static final Pattern RELOADED = Pattern.compile(String.join(
            "|",
            "(games\\.[^.]+\\.)?(accounts|demo\\..*|plugins|plugin-dir|settings\\..*|methods\\..*)",
            "titles\\..*",
            "python\\.[^.]+\\.(script|interpreter|min|max)",
            "pools\\.[^.]+\\.(plugins|games|min|max)",
            "workers\\.(min|max|threads|start-timeout|heap|jvm-options)",
            "workers\\.(recycle-calls|recycle-memory|scale-up-delay|scale-down-after)"));

    /** The server writes these itself. */
    private static final List<String> OUTPUTS = List.of("dir", "log.file");

    private RestartKeys() {}

    /** Refuses a change that new workers alone would not put in force, where the front cannot be replaced. */
    public static void requireUnchanged(Config serving, Config next) {
        changeIn(serving, next).ifPresent(change -> {
            throw refusal(change);
        });
    }

    static Failure refusal(String change) {
        return Failure.usage("The config has a change to " + change
                + ", which needs a new front; stop the server and start it again.");
    }

    /** Names what has changed that new workers alone would not put in force. */
    static Optional<String> changeIn(Config serving, Config next) {
        if (!serving.games().keySet().equals(next.games().keySet())) {
            return Optional.of("the list of games");
        }
        for (int i = 0; i < next.hosted().size(); i++) {
            if (next.objectPort(next.hosted().get(i)).isPresent()
                    && serving.objectPort(serving.hosted().get(i)).isEmpty()) {
                return Optional.of("the need for " + next.hosted().get(i).key("listen.object-port"));
            }
        }
        boolean samePools = serving.pools().keySet().equals(next.pools().keySet());
        List<String> keys = ConfigValues.differences(serving, next).stream()
                .filter(RestartKeys::includes)
                .map(key -> key.startsWith("pools.") && !samePools ? "the list of pools" : key)
                .distinct()
                .toList();
        return keys.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", keys));
    }

    /** The contents of the files that these keys name, such as a certificate, by key. */
    static Map<String, ByteBuffer> readFiles(Config config) {
        Map<String, ByteBuffer> files = new LinkedHashMap<>();
        ConfigValues.of(config).forEach((key, value) -> {
            if (value instanceof Path file && includes(key) && !OUTPUTS.contains(key) && Files.isRegularFile(file)) {
                try {
                    files.put(key, ByteBuffer.wrap(Files.readAllBytes(file)));
                } catch (IOException e) {
                    throw Failure.usage("Cannot read " + file + ", which " + key + " names", e);
                }
            }
        });
        return files;
    }

    /** Names a file that no longer holds what {@link #readFiles} found. */
    static Optional<String> changeIn(Map<String, ByteBuffer> serving, Map<String, ByteBuffer> present) {
        return serving.keySet().stream()
                .filter(key -> !Objects.equals(serving.get(key), present.get(key)))
                .findFirst()
                .map(key -> "the file that " + key + " names");
    }

    private static boolean includes(String key) {
        return !RELOADED.matcher(key).matches();
    }
}
