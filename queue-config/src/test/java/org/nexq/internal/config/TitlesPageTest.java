package org.nexq.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the table in docs/titles.md equal to the catalogue. Run it with {@code -Dnexq.write=true} to write the table anew. */
class TitlesPageTest {
    private static final String HEADER =
            "| Title | Plugins beside `auth` and `secure` | Settings | Not served | Source |\n|---|---|---|---|---|\n";

    @Test
    void theTableIsThatOfTheCatalogue() throws IOException {
        Path page = Path.of("../docs/titles.md");
        String text = Files.readString(page);
        String made = text.substring(0, text.indexOf(HEADER))
                + HEADER
                + Titles.catalogue().entrySet().stream()
                        .map(each -> row(each.getKey(), each.getValue()))
                        .collect(Collectors.joining());
        if (Boolean.getBoolean("nexq.write")) {
            Files.writeString(page, made);
        }
        assertThat(Files.readString(page)).isEqualTo(made);
    }

    private static String row(String id, Title title) {
        List<String> settings = new ArrayList<>();
        flatten("game", title.game(), settings);
        settings.removeIf(setting -> setting.matches("`game.(preset|access-key|nex-version): .*"));
        flatten("prudp", title.prudp(), settings);
        flatten("", title.settings(), settings);
        List<String> gaps = new ArrayList<>(title.gaps());
        if (title.methods().child("custom") instanceof Value.Sequence own) {
            gaps.add("Its own methods " + text(own).replaceAll("[\\[\\]]", "") + ".");
        }
        if (title.gameKey("access-key") == null) {
            gaps.add("**Its access key is unknown.**");
        }
        if (title.gameKey("nex-version") == null) {
            gaps.add("Its NEX version is unknown.");
        }
        return "| %s (%s)<br>`%s` | %s | %s | %s | [%s](https://github.com/%s)%s |\n"
                .formatted(
                        title.name(),
                        title.platform(),
                        id,
                        title.plugins().stream()
                                        .filter(name -> !name.matches("auth|secure"))
                                        .collect(Collectors.joining(", "))
                                + (title.hpp() ? "; over HPP too" : ""),
                        String.join("<br>", settings),
                        String.join(" ", gaps),
                        title.source().split("/", 2)[0],
                        title.source().replace("@", "/tree/"),
                        title.inferred() ? " †" : "");
    }

    private static void flatten(String key, Value value, List<String> lines) {
        if (value instanceof Value.Mapping mapping) {
            mapping.entries().forEach((name, entry) -> flatten(ConfigKeys.join(key, name), entry, lines));
        } else {
            lines.add("`" + key + ": " + text(value) + "`");
        }
    }

    private static String text(Value value) {
        return value instanceof Value.Sequence list
                ? list.items().stream().map(TitlesPageTest::text).toList().toString()
                : ((Value.Text) value).text();
    }
}
