package org.nexq.internal.config;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lays the {@code --set} options over the file, and binds the result. */
public final class ConfigLoader {
    private static final String DEMO_PLUGINS = "plugins=[auth, secure, example]";

    record DirKey(@Nullable Path dir) {}

    private ConfigLoader() {}

    /**
     * Reads a config, or a copy of it.
     *
     * @param origin where the config stands, for relative paths and in messages
     * @param environment the values for {@code ${NAME}}
     */
    public static Config load(
            @Nullable Path file, @Nullable Path origin, List<String> overrides, Map<String, String> environment) {
        Value document = file == null
                ? override(new Value.Absent("The default config"), DEMO_PLUGINS, environment)
                : YamlReader.readFile(file, String.valueOf(origin), environment);
        for (String override : overrides) {
            document = override(document, override, environment);
        }
        Path directory = directoryOf(origin);
        Value store = document.child("store");
        if (store != null && store.child("url") instanceof Value.Text url) {
            Value resolved = SqliteUrl.resolve(url, directory, Path.of("").toAbsolutePath());
            document = with(document, List.of("store", "url"), resolved, true);
        }
        TitleDefaults titles = new TitleDefaults(document);
        if (document.child("games") instanceof Value.Mapping games) {
            document = with(document, List.of("games"), GameDefaults.apply(document, games, titles), true);
        }
        return new Binder(directory).bind(titles.apply(document), "", Config.class, null);
    }

    /** Reads the key {@code dir} alone, so that a mistake in another key does not hide a running server. */
    public static Optional<Path> readDir(@Nullable Path file, List<String> overrides) {
        Map<String, String> environment = System.getenv();
        Value document = file == null
                ? new Value.Absent("The default config")
                : YamlReader.readKey(file, file.toString(), "dir", environment);
        for (String override : overrides) {
            if (Spelling.fold(override.split("=", 2)[0]).equals("dir")) {
                document = override(document, override, environment);
            }
        }
        return Optional.ofNullable(new Binder(directoryOf(file))
                .bind(document, "", DirKey.class, null)
                .dir());
    }

    /** Reads the key {@code titles} alone, so that they can be listed while the config names one that does not exist. */
    public static Map<String, Title> readTitles(@Nullable Path file) {
        return file == null
                ? Map.of()
                : Titles.bind(YamlReader.readKey(file, file.toString(), "titles", System.getenv())
                        .child("titles"));
    }

    private static Path directoryOf(@Nullable Path file) {
        return (file == null ? Path.of("") : file.resolveSibling("")).toAbsolutePath();
    }

    private static Value override(Value document, String override, Map<String, String> environment) {
        int equals = override.indexOf('=');
        String key = (equals < 0 ? override : override.substring(0, equals)).strip();
        String place = "--set " + key;
        if (equals < 0 || key.isEmpty()) {
            throw new ConfigException(place, "write KEY=VALUE, as in --set listen.auth-port=7000");
        }
        // A logger's name has dots of its own.
        List<String> path = List.of(key.split("\\.", key.startsWith("log.levels.") ? 3 : -1));
        return with(document, path, YamlReader.readValue(override.substring(equals + 1), place, environment), true);
    }

    private static Value with(@Nullable Value parent, List<String> path, Value value, boolean root) {
        if (path.isEmpty()) {
            return value;
        }
        if (root && !(parent instanceof Value.Mapping || parent instanceof Value.Absent) && parent != null) {
            return parent; // The binder says what is wrong with the file.
        }
        Map<String, Value> entries = new LinkedHashMap<>();
        String place = root && parent != null ? parent.place() : value.place();
        if (parent instanceof Value.Mapping mapping) {
            entries.putAll(mapping.entries());
            place = mapping.place();
        }
        String key = entries.keySet().stream()
                .filter(typed -> Spelling.fold(typed).equals(Spelling.fold(path.get(0))))
                .findFirst()
                .orElse(path.get(0));
        entries.put(key, with(entries.get(key), path.subList(1, path.size()), value, false));
        return new Value.Mapping(place, entries);
    }
}
