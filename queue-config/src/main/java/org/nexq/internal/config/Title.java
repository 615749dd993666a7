package org.nexq.internal.config;

import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A game whose settings are known. The last five components are defaults for the config's keys of those names.
 *
 * @param source the server that the facts were read from
 * @param inferred whether what that server offers is partly a guess
 * @param hpp whether the game makes calls over HTTP
 * @param gaps what the game needs and NexQ lacks, beside its own methods
 */
public record Title(
        @Nullable String name,
        @Nullable String platform,
        @Nullable String source,
        @Setting("false") boolean inferred,
        @Setting("false") boolean hpp,
        @Setting("[]") List<String> gaps,
        @Setting("[auth, secure]") List<String> plugins,
        @Setting("{}") Value game,
        @Setting("{}") Value prudp,
        @Setting("{}") Value settings,
        @Setting("{}") Value methods) {

    /** The value of a key of the {@code game} section, or null if it is not known. */
    public @Nullable String gameKey(String key) {
        return game.child(key) instanceof Value.Text text ? text.text() : null;
    }

    /** Refuses a name that no title has, and offers the nearest. */
    public static String idOf(String typed, Map<String, Title> titles) {
        String wanted = letters(typed);
        for (Map.Entry<String, Title> each : titles.entrySet()) {
            if (wanted.equals(letters(each.getKey()))
                    || (each.getValue().name != null && wanted.equals(letters(each.getValue().name)))) {
                return each.getKey();
            }
        }
        List<String> nearest = titles.keySet().stream()
                .sorted(Comparator.comparing((String id) -> !letters(id).contains(wanted))
                        .thenComparing(id -> Spelling.distance(wanted, letters(id))))
                .limit(3)
                .toList();
        throw new IllegalArgumentException("no title is named " + typed + "; the nearest are "
                + String.join(", ", nearest) + ", and 'nexq titles' lists all");
    }

    private static String letters(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFD)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]", "");
    }
}
