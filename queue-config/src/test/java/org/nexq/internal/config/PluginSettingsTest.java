package org.nexq.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginSettingsTest {
    private enum Mode {
        FREE_FOR_ALL,
        TEAMS
    }

    private record Lobby(int size, Duration timeout) {
        Lobby {
            if (size > 12) {
                throw new IllegalArgumentException("a lobby holds 12 players at most");
            }
        }
    }

    private record Settings(
            String welcomeText,
            boolean guest,
            double rate,
            Mode mode,
            Lobby lobby,
            Path words,
            Set<Long> admins,
            @Nullable URI shop) {}

    private static final Settings DEFAULTS = new Settings(
            "hi", false, 0.5, Mode.TEAMS, new Lobby(4, Duration.ofSeconds(5)), Path.of("words.txt"), Set.of(1L), null);

    @TempDir
    Path directory;

    private PluginSettings load(String yaml) throws IOException {
        return Config.load(Files.writeString(directory.resolve("nexq.yaml"), yaml), List.of())
                .settings();
    }

    @Test
    void aKeyThatIsAbsentKeepsItsDefault() throws IOException {
        assertThat(load("").bind("game", DEFAULTS))
                .isEqualTo(new Settings(
                        "hi",
                        false,
                        0.5,
                        Mode.TEAMS,
                        DEFAULTS.lobby(),
                        directory.resolve("words.txt"),
                        Set.of(1L),
                        null));
    }

    @Test
    void keysAreReadByTheRulesOfTheConfig() throws IOException {
        PluginSettings settings = load("""
                settings:
                  game:
                    welcome-text: 007
                    guest: yes
                    rate: 2.25
                    mode: free-for-all
                    lobby: {timeout: 1m}
                    words: en.txt
                    admins: [5, 6]
                    shop: http://127.0.0.1/shop
                """);

        assertThat(settings.bind("game", DEFAULTS))
                .isEqualTo(new Settings(
                        "007",
                        true,
                        2.25,
                        Mode.FREE_FOR_ALL,
                        new Lobby(4, Duration.ofMinutes(1)),
                        directory.resolve("en.txt"),
                        Set.of(5L, 6L),
                        URI.create("http://127.0.0.1/shop")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "gest: true | line 3: unknown key settings.game.gest; did you mean settings.game.guest?",
                "rate: fast | line 3: settings.game.rate must be a number, not \"fast\".",
                "lobby: {size: 13} | line 3: settings.game.lobby is not valid: a lobby holds 12 players at most."
            })
    void aMistakeIsReportedWithItsLine(String entry, String message) throws IOException {
        PluginSettings settings = load("settings:\n  game:\n    " + entry);

        assertThatThrownBy(() -> settings.bind("game", DEFAULTS)).hasMessageEndingWith(message);
    }

    private record Tables(
            Map<Integer, List<Mode>> modes,
            List<Lobby> lobbies,
            @Nullable UUID id) {}

    @Test
    void theKeysOfAMapAreReadAsTheirType() throws IOException {
        PluginSettings settings = load("settings: {game: {modes: {0x10: [teams], 2: []}}}");

        assertThat(settings.bind("game", new Tables(Map.of(), List.of(), null)).modes())
                .containsExactly(entry(16, List.of(Mode.TEAMS)), entry(2, List.of()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "modes: {one: []} | a key of settings.game.modes must be a whole number, not \"one\".",
                "modes: {1: [], 01: []} | the key settings.game.modes.01 is repeated",
                "id: 12 | settings.game.id must be a UUID, not \"12\".",
                "lobbies: [{size: 1, timeout: 1s}, {size: 13, timeout: 1s}] | settings.game.lobbies.1 is not valid: a"
            })
    void aTableThatDoesNotFitIsRefused(String entry, String message) throws IOException {
        PluginSettings settings = load("settings:\n  game:\n    " + entry);

        assertThatThrownBy(() -> settings.bind("game", new Tables(Map.of(), List.of(), null)))
                .hasMessageContaining("line 3: " + message);
    }

    @Test
    void aTypeThatNoConfigCouldFillIsRefusedThoughItsKeyIsAbsent() throws IOException {
        record Season(Map<String, Instant> ends) {}
        PluginSettings settings = load("");

        assertThatThrownBy(() -> settings.bind("game", new Season(Map.of())))
                .hasMessageStartingWith("settings.game.ends is declared as java.time.Instant, which a config cannot");
    }

    @Test
    void aSectionForNoPluginIsRefused() throws IOException {
        PluginSettings settings = load("settings:\n  auth: {}\n  secur: {}");

        assertThatThrownBy(() -> settings.requireOnly(List.of("auth", "secure")))
                .hasMessageEndingWith("line 3: settings.secur belongs to no plugin; did you mean settings.secure?");
    }
}
