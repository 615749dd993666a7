package org.nexq.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GamesConfigTest {
    private static final String TWO = """
        listen: {host: 127.0.0.2, socket-buffer: 1MiB}
        plugins: [auth, secure, ranking]
        settings: {auth: {guest: true, build-name: all}}
        games:
          Zed: {game: {preset: switch}, listen: {auth-port: 7002}, plugins: [auth], settings: {auth: {build-name: own}}}
          ace:
        """;

    @TempDir
    Path directory;

    record Auth(boolean guest, String buildName) {}

    private Config load(String text, String... overrides) throws IOException {
        return Config.load(Files.writeString(directory.resolve("nexq.yaml"), text), List.of(overrides));
    }

    @Test
    void theTopLevelHoldsTheDefaultsOfEachGame() throws IOException {
        List<GameConfig> games = load(TWO).hosted();

        assertThat(games).extracting(GameConfig::name).containsExactly("ace", "zed");
        assertThat(games)
                .extracting(game -> game.listen().host() + ":" + game.listen().authPort())
                .containsExactly("127.0.0.2:60000", "127.0.0.2:7002");
        assertThat(games)
                .extracting(GameConfig::plugins)
                .containsExactly(List.of("auth", "secure", "ranking"), List.of("auth"));
        assertThat(games)
                .extracting(game -> game.settings().bind("auth", new Auth(false, "")))
                .containsExactly(new Auth(true, "all"), new Auth(true, "own"));
    }

    @Test
    void aConfigWithoutGamesIsOneWithoutAName() {
        assertThat(Config.of().hosted()).extracting(GameConfig::name).containsExactly("");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "games.new.plugins=auth | games.new.listen.auth-port is the same as games.ace.listen.auth-port (60000)",
                "games.ace.store.connections=1 | games.ace.store holds for the whole server",
                "games.ace.listen.admin-port=1 | games.ace.listen.admin-port holds for the whole server",
                "games.ace.shutdown-timeout=1s | games.ace.shutdown-timeout holds for the whole server",
                "games.ace.lisen.auth-port=1 | unknown key games.ace.lisen; did you mean games.ace.listen?",
                "games.ace.listen.host=0.0.0.0 | games.ace.listen.host lets other machines in",
                "games.a/b.plugins=auth | games.a/b must be a name",
                "pools.own.games=ice | names ice, which is not in games; did you mean ace?",
                "games.ace.methods.deny=Browse | games.ace.methods.deny must list ids",
                "methods.allow=[] | methods.allow must list something"
            })
    void aMistakeIsNamed(String override, String message) {
        assertThatThrownBy(() -> load(TWO, override)).hasMessageContaining(message);
    }

    @Test
    void aPoolThatNamesTheGameComesFirst() throws IOException {
        Config config = load(TWO + "pools: {boards: {plugins: [ranking]}, own: {games: [ZED]}}");

        assertThat(List.of(
                        config.poolOf("ace", "ranking"), config.poolOf("ace", "auth"), config.poolOf("zed", "ranking")))
                .containsExactly("boards", "default", "own");
        assertThat(List.of(config.runsIn("zed", "default"), config.runsIn("ace", "own"), config.runsIn("zed", "own")))
                .containsExactly(false, false, true);
    }

    @Test
    void whatIsDeniedStaysDeniedThoughItsProtocolIsAllowed() throws IOException {
        MethodsConfig methods =
                load("methods: {allow: [10, 109, '21:1'], deny: [109:04]}").methods();

        assertThat(List.of(methods.permits(10, 1, true), methods.permits(109, 6, true), methods.permits(21, 1, true)))
                .containsOnly(true);
        assertThat(List.of(methods.permits(109, 4, true), methods.permits(21, 2, true), methods.permits(1, 0, true)))
                .containsOnly(false);
        assertThat(Config.of("methods.deny=109:4,109:5").methods().deny()).containsExactly("109:4", "109:5");
    }
}
