package org.nexq.internal.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.nexq.model.Game;

/** The catalogue, with a config's own {@code titles} laid over it. */
public final class Titles {
    private record Section(@Setting("{}") Map<String, Title> titles) {}

    /** Read at first need, since most configs name no title. */
    private static final class Catalogue {
        static final Map<String, Title> TITLES = read();
    }

    private Titles() {}

    /** The titles that come with NexQ, by id. */
    public static Map<String, Title> catalogue() {
        return Catalogue.TITLES;
    }

    private static Map<String, Title> read() {
        try (InputStream in = Objects.requireNonNull(Titles.class.getResourceAsStream("titles.yaml"))) {
            return bind(YamlReader.readText(new String(in.readAllBytes(), StandardCharsets.UTF_8), "The catalogue"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that a config can name, by id. One of its own takes the place of the catalogue's. */
    public static Map<String, Title> with(Map<String, Title> own) {
        Map<String, Title> all = new TreeMap<>(catalogue());
        own.forEach((id, title) -> all.put(id.toLowerCase(Locale.ROOT), title));
        return all;
    }

    static Map<String, Title> bind(@Nullable Value titles) {
        return titles == null
                ? Map.of()
                : new Binder(Path.of(""))
                        .bind(new Value.Mapping(titles.place(), Map.of("titles", titles)), "", Section.class, null)
                        .titles;
    }

    /** The settings of each title in the catalogue whose access key is known, by id. */
    public static Map<String, Game> games() {
        Map<String, Game> games = new TreeMap<>();
        catalogue().forEach((id, title) -> {
            if (title.gameKey("access-key") != null) {
                games.put(id, new Binder(Path.of("")).bindGame(title.game()));
            }
        });
        return games;
    }
}
