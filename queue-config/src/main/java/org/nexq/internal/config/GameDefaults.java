package org.nexq.internal.config;

import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lays each entry of {@code games} over the top level's keys, which are its defaults. */
final class GameDefaults {
    private static final String NAME = "[a-z0-9][a-z0-9_-]{0,39}";
    private static final List<String> SERVER_LISTEN_KEYS = List.of("admin-host", "admin-port", "native-transport");

    private GameDefaults() {}

    /** Returns the games by their names in lower case, each with all its keys and its name. */
    static Value apply(Value document, Value.Mapping games, TitleDefaults titles) {
        Map<String, Value> complete = new TreeMap<>();
        games.entries().forEach((typed, game) -> {
            String name = typed.toLowerCase(Locale.ROOT);
            if (!name.matches(NAME)) {
                throw new ConfigException(
                        game.place(), "games." + typed + " must be a name of up to 40 letters, digits, - and _");
            }
            Value first = complete.put(name, titles.applyToGame(complete(name, document, game), game, document));
            if (first != null) {
                throw YamlReader.repeated("games." + name, game.place(), first);
            }
        });
        return new Value.Mapping(games.place(), complete);
    }

    private static Value complete(String name, Value document, Value game) {
        Map<String, RecordComponent> own = ConfigKeys.byFoldedName(GameConfig.class);
        ConfigKeys.byFoldedName(Config.class).forEach((key, component) -> {
            if (!own.containsKey(key)) {
                refuse(name, game, ConfigKeys.nameOf(component));
            }
        });
        SERVER_LISTEN_KEYS.forEach(key -> refuse(name, game, "listen." + key));
        if (game.child("name") != null) {
            throw new ConfigException(game.placeOf(List.of("name")), "unknown key games." + name + ".name");
        }
        Map<String, Value> defaults = new LinkedHashMap<>(Map.of("name", new Value.Text(game.place(), name)));
        own.keySet().forEach(key -> defaults.computeIfAbsent(key, document::child));
        if (TitleDefaults.namesTitle(game)) {
            // The top level's key and versions are another game's.
            defaults.remove("game");
        }
        return over(new Value.Mapping(game.place(), defaults), game);
    }

    private static void refuse(String name, Value game, String key) {
        Value typed = game;
        for (String part : key.split("\\.", -1)) {
            typed = typed == null ? null : typed.child(part);
        }
        if (typed != null) {
            throw new ConfigException(
                    typed.place(),
                    "games." + name + "." + key + " holds for the whole server; move it to the top level");
        }
    }

    /** Mappings are joined key by key. Any other value replaces its default. */
    static Value over(@Nullable Value defaults, Value typed) {
        if (defaults != null && typed instanceof Value.Absent) {
            return defaults;
        } else if (defaults instanceof Value.Mapping under && typed instanceof Value.Mapping mapping) {
            Map<String, Value> entries = new LinkedHashMap<>(under.entries());
            entries.keySet().removeIf(key -> typed.child(key) != null);
            mapping.entries().forEach((key, value) -> entries.put(key, over(under.child(key), value)));
            return new Value.Mapping(typed.place(), entries);
        }
        return typed;
    }
}
