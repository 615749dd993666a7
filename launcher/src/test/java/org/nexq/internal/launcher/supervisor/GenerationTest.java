package org.nexq.internal.launcher.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;

class GenerationTest {
    @TempDir
    Path home;

    private Path file;
    private ConfigSource source;
    private StateDirectory state;
    private Generation first;

    @BeforeEach
    void takeTheFirstSnapshot() throws IOException {
        file = Files.writeString(home.resolve("nexq.yaml"), "accounts: accounts.yaml\n");
        Files.writeString(home.resolve("accounts.yaml"), "- {pid: 1000, password: one}\n");
        Files.createDirectory(home.resolve("plugins"));
        for (String name : List.of("game.jar", "LOUD.JAR", "._game.jar", "notes.txt")) {
            Files.writeString(home.resolve("plugins").resolve(name), "first");
        }
        source = new ConfigSource(file, List.of("workers.threads=7", "settings.game.motd=two words"));
        state = StateDirectory.create(home.resolve("run"));
        first = Generation.first(source, state);
    }

    @Test
    void aSnapshotKeepsWhatItCopiedWhenTheOriginalsBreak() throws IOException {
        Files.writeString(file, "not: [valid");
        Files.writeString(home.resolve("plugins/game.jar"), "second");

        Snapshot reopened = Snapshot.open(first.snapshot().directory());

        assertThat(reopened.config().workers().threads()).isEqualTo(7);
        assertThat(reopened.config().accounts()).isEqualTo(home.resolve("accounts.yaml"));
        assertThat(PluginJars.jarsIn(reopened.directory().resolve("plugins")))
                .allSatisfy(jar -> assertThat(jar).hasContent("first"))
                .extracting(jar -> jar.getFileName().toString())
                .containsExactly("LOUD.JAR", "game.jar");
    }

    @Test
    void aSuccessorTakesNewPluginsAndBounds() throws IOException {
        Files.writeString(file, "plugins: [auth]\nworkers: {min: 3}\n");

        assertThat(first.successor(2, source, state).pool("default").min()).isEqualTo(3);
        assertThat(Generation.latest(state).config().plugins()).containsExactly("auth");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            game: {access-key: abcdef12}        | game
            limits: {list-length: 100}          | limits.list-length
            limits: {nesting-depth: 8}          | limits.nesting-depth
            listen: {auth-port: 7000}           | listen
            store: {url: "jdbc:sqlite:game.db"} | store
            pools: {slow: {plugins: [auth]}}    | the list of pools
            """)
    void aChangeThatTheFrontCannotFollowIsRefused(String line, String name) throws IOException {
        Files.writeString(file, line);

        assertThatThrownBy(() -> first.successor(2, source, state))
                .hasMessage("The config has a change to " + name + ", which needs a restart.");
        assertThat(Generation.latest(state).directory())
                .isEqualTo(first.snapshot().directory());
    }

    @Test
    void mistakesNameTheOriginalFile() throws IOException {
        Files.writeString(home.resolve("accounts.yaml"), "- {pid: 1000, password: one}\n- {pid: x, password: two}\n");
        Path copy = first.snapshot().directory().resolve("plugins/game.jar");

        assertThatThrownBy(() -> first.successor(2, source, state))
                .hasMessageStartingWith(home.resolve("accounts.yaml").toString());
        assertThat(first.snapshot().blameOriginals(Failure.usage(copy + " is broken.")))
                .hasMessage(home.resolve("plugins/game.jar") + " is broken.");
    }
}
