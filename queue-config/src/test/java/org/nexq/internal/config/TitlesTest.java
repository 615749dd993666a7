package org.nexq.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.model.Toggle;

class TitlesTest {
    @TempDir
    Path directory;

    private Config load(String text, String... overrides) throws IOException {
        return Config.load(Files.writeString(directory.resolve("nexq.yaml"), text), List.of(overrides));
    }

    @Test
    void whatIsTypedWinsOverTheTitle() throws IOException {
        Config config = load(
                "game: {title: Mario Kart 7, nex-version: 2.5.0}\nsettings: {matchmaking: {rating-range: 5}}",
                "prudp.close-after=50s");

        assertThat(ConfigValues.of(config))
                .containsEntry("game.access-key", "6181dff1")
                .containsEntry("game.nex-version", "2.5.0")
                .containsEntry("prudp.ping-after", Duration.ofSeconds(20))
                .containsEntry("prudp.close-after", Duration.ofSeconds(50))
                .containsEntry("settings.matchmaking.max-communities-owned", "8")
                .containsEntry("settings.matchmaking.rating-range", "5");
    }

    @Test
    void aListOfPluginsReplacesTheTitlesUnlessANameHasAPlus() throws IOException {
        assertThat(load("game: {title: pikmin-3}\nplugins: [auth]").plugins()).containsExactly("auth");
        assertThat(load("game: {title: pikmin-3}\nplugins: [+pretendo]").plugins())
                .containsExactly("auth", "secure", "ranking", "pretendo");
        assertThat(load("", "plugins=+health,+utility").plugins())
                .containsExactly("auth", "secure", "health", "utility");
    }

    @Test
    void aGameWithATitleAddsTheTopLevelsPluginsAndTakesNoneOfItsVersions() throws IOException {
        List<GameConfig> games = load("""
        game: {title: bayonetta-2}
        plugins: [auth, secure, pretendo]
        games:
          a: {game: {title: swapdoodle}, listen: {auth-port: 7000, secure-port: 7001}}
          b: {game: {title: pikmin-3}, listen: {auth-port: 7002, secure-port: 7003}, plugins: [+health]}
          default:
        """).hosted();

        assertThat(games)
                .extracting(GameConfig::plugins)
                .containsExactly(
                        List.of("auth", "secure", "datastore", "pretendo"),
                        List.of("auth", "secure", "ranking", "pretendo", "health"),
                        List.of("auth", "secure", "pretendo"));
        assertThat(games)
                .extracting(game -> game.game().structureHeaders())
                .containsExactly(Toggle.AUTO, Toggle.AUTO, Toggle.OFF);
        assertThat(games.get(0).listen().hppPort()).hasValue(7000);
    }

    @Test
    void aConfigCanAddATitleOrReplaceOne() throws IOException {
        String own =
                "titles: {Mine: {game: {preset: 3ds, access-key: 00001234}, plugins: [auth]}, splatoon: {game: {access-key: other}}}\n";

        assertThat(load(own, "game.title=mine").game().accessKey()).isEqualTo("00001234");
        assertThat(load(own, "game.title=splatoon").game().accessKey()).isEqualTo("other");
        assertThatThrownBy(() -> load("titles: {mine: {game: {acess-key: 1, access-key: 2}}}\ngame: {title: mine}"))
                .hasMessageContaining("line 1")
                .hasMessageContaining("did you mean game.access-key");
    }

    @Test
    void aMisspeltTitleGetsTheNearestAndAnUnknownKeyIsAskedFor() throws IOException {
        assertThatThrownBy(() -> load("game: {title: mario-kart}"))
                .hasMessageContaining("mario-kart-7, mario-kart-8, mario-kart-8-deluxe");
        assertThatThrownBy(() -> load("game: {title: spaltoon}")).hasMessageContaining("nearest are splatoon,");
        assertThatThrownBy(() -> load("game: {title: lost-reavers}")).hasMessageContaining("set game.access-key");
        assertThat(load("game: {title: lost-reavers, access-key: 1}").plugins()).contains("messaging");
    }
}
