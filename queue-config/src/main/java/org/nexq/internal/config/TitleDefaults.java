package org.nexq.internal.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Lays a game's keys over those of the title that it names. */
final class TitleDefaults {
    private static final String DEFAULT_AUTH_PORT = "60000";

    private final Map<String, Title> own;

    TitleDefaults(Value document) {
        own = Titles.bind(document.child("titles"));
    }

    static boolean namesTitle(Value keys) {
        Value game = keys.child("game");
        return game != null && game.child("title") instanceof Value.Text;
    }

    /** Returns the top level with its title's defaults. */
    Value apply(Value document) {
        return apply(document, List.of(), false);
    }

    /**
     * Returns an entry of {@code games} with its title's defaults. The top level's plugins are for all games, so they join those of a
     * title that the entry names.
     *
     * @param complete the entry as it was {@code typed}, laid over the {@code document}'s top level
     */
    Value applyToGame(Value complete, Value typed, Value document) {
        boolean inherits = names(typed).isEmpty();
        return apply(complete, inherits ? List.of() : names(document), inherits && namesTitle(typed));
    }

    private Value apply(Value keys, List<String> inherited, boolean joinsPlugins) {
        Value game = keys.child("game");
        if (game == null || !(game.child("title") instanceof Value.Text typed)) {
            return withPlugins(keys, List.of("auth", "secure"), inherited, false);
        }
        Title title = find(typed);
        String place = typed.place();
        if (title.gameKey("access-key") == null && !(game.child("access-key") instanceof Value.Text)) {
            throw new ConfigException(
                    place, "the access key of " + typed.text() + " is not known; set game.access-key");
        }
        Map<String, Value> defaults = new LinkedHashMap<>(Map.of(
                "game",
                title.game(),
                "prudp",
                title.prudp(),
                "settings",
                title.settings(),
                "methods",
                title.methods()));
        if (title.hpp()) {
            // The auth port is UDP, so its number is free on TCP, and differs between games.
            Value listen = keys.child("listen");
            Value port = listen != null && listen.child("auth-port") instanceof Value.Text auth
                    ? auth
                    : new Value.Text(place, DEFAULT_AUTH_PORT);
            defaults.put("listen", new Value.Mapping(place, Map.of("hpp-port", port)));
        }
        defaults.put("plugins", sequence(place, title.plugins()));
        return GameDefaults.over(
                new Value.Mapping(place, defaults), withPlugins(keys, title.plugins(), inherited, joinsPlugins));
    }

    private Title find(Value.Text typed) {
        Map<String, Title> all = Titles.with(own);
        try {
            return Objects.requireNonNull(all.get(Title.idOf(typed.text(), all)));
        } catch (IllegalArgumentException e) {
            throw new ConfigException(typed.place(), String.valueOf(e.getMessage()));
        }
    }

    /** A list in which any name has a plus before it adds to the default list. */
    private static Value withPlugins(Value keys, List<String> defaults, List<String> inherited, boolean joins) {
        List<String> names = names(keys);
        if (!joins && names.stream().noneMatch(name -> name.startsWith("+"))) {
            return keys;
        }
        List<String> joined = Stream.of(defaults, inherited, names)
                .flatMap(List::stream)
                .map(name -> name.replaceFirst("^\\+ *", ""))
                .distinct()
                .toList();
        return GameDefaults.over(
                keys,
                new Value.Mapping(keys.place(), Map.of("plugins", sequence(keys.placeOf(List.of("plugins")), joined))));
    }

    /** The names under the key {@code plugins}, as they were typed. */
    private static List<String> names(Value keys) {
        Value typed = keys.child("plugins");
        return (typed instanceof Value.Sequence list ? list.items().stream() : Stream.ofNullable(typed))
                .flatMap(item ->
                        item instanceof Value.Text text ? Stream.of(text.text().split(" *, *")) : Stream.empty())
                .toList();
    }

    private static Value sequence(String place, List<String> names) {
        return new Value.Sequence(
                place,
                names.stream().<Value>map(name -> new Value.Text(place, name)).toList());
    }
}
