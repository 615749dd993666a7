package org.nexq.internal.launcher.inspect.doctor;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.Titles;
import org.nexq.model.Game;

/** Finds the access key that a client has signed with, among the catalogue's. */
final class AccessKeys {
    private final Map<String, Game> titles = Titles.games();

    /** The titles whose key fits, by id. */
    Map<String, Game> fitting(Predicate<String> fits) {
        Map<String, Game> found = new TreeMap<>(titles);
        found.values().removeIf(title -> !fits.test(title.accessKey()));
        return found;
    }

    /** Explains that a client's key is not the game's, given the titles that it may be of. */
    static Finding explain(GameConfig game, Map<String, Game> fitting) {
        String wrong = "A client has another access key than the config's, "
                + game.game().accessKey() + ". ";
        String setting = game.key("game.access-key");
        if (fitting.isEmpty()) {
            return new Finding(
                    wrong + "Its key is not in the catalogue.",
                    "Set " + setting
                            + " to the game's key. For most games that is eight lower-case hex digits, in the game's executable.");
        }
        List<String> keys =
                fitting.values().stream().map(Game::accessKey).distinct().toList();
        String titles = fitting.entrySet().stream()
                .map(title -> title.getValue().accessKey() + ", of "
                        + Objects.requireNonNull(Titles.catalogue().get(title.getKey()))
                                .name() + " (" + title.getKey() + ")")
                .collect(Collectors.joining("; "));
        return keys.size() == 1
                ? new Finding(
                        wrong + "It fits " + titles + ".",
                        "Set " + game.key("game.title") + ": " + String.join(" or ", fitting.keySet()) + ", or "
                                + setting + ": " + keys.get(0) + ".")
                : new Finding(
                        wrong + "Its first packet fits several: " + titles + ".",
                        "Set " + game.key("game.title") + " or " + setting
                                + " to one of them. If that is the wrong one, the client gets further, and doctor then names the right one.");
    }
}
