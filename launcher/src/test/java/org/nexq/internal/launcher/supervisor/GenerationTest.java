package org.nexq.internal.launcher.supervisor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;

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

        Snapshot reopened = Snapshot.open(first.snapshot().directory(), List.of(), System.getenv());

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
            game: {access-key: abcdef12}        | game.access-key
            game: {protocol-versions: {21: 3.4.0}} | game.protocol-versions.21
            limits: {list-length: 100}          | limits.list-length
            limits: {nesting-depth: 8}          | limits.nesting-depth
            limits: {connections: 5, sockets: 5} | limits.connections, limits.sockets
            prudp: {burst: 4}                   | prudp.burst
            queue: {max-bytes: 1GiB}            | queue.max-bytes
            front: {heap: 2GiB}                 | front.heap
            log: {levels: {com.example: debug}} | log.levels.com.example
            workers: {freeze-timeout: 1m}       | workers.freeze-timeout
            shutdown-timeout: 1m                | shutdown-timeout
                        listen: {auth-port: 7000}           | listen.auth-port
            store: {url: "jdbc:sqlite:game.db"} | store.url
            pools: {slow: {plugins: [auth]}}    | the list of pools
            """)
    void aChangeThatWorkersAloneCannotFollowTakesANewFront(String line, String name) throws IOException {
        Files.writeString(file, line);
        assertThat(first.frontChangeIn(first.successor(2, source, state))).contains(name);
    }

    @Test
    void aChangeOfTheStateDirectoryIsRefused() throws IOException {
        Files.writeString(file, "dir: elsewhere");
        assertThatThrownBy(() -> first.successor(2, source, state)).hasMessageContaining("a change to dir");
        assertThat(Generation.latest(state).directory())
                .isEqualTo(first.snapshot().directory());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        limits: {list-length: 100, connections: 5} | 1 | ''
        listen: {hpp-port: 7000}                   | 1 | ''
        games: {default: {}}                       | 1 | ''
        games: {other: {}}                         | 1 | 3 players (the game is removed)
        game: {access-key: abcdef12}               | 1 | 3 players (the game section has changed)
        listen: {secure-port: 7000}                | 1 | 3 players (its ports have changed)
        listen: {admin-host: 127.0.0.2}            | 1 | 3 players (port 60080 moves to another address)
        store: {url: "jdbc:sqlite:game.db"}        | 1 | 3 players (store.url has changed)
        limits: {}                                 | 2 | 3 players (the new release has another handover version)
        """)
    void aRestartKnowsWhomItCannotKeep(String line, String version, String losses) throws IOException {
        Files.writeString(file, line);
        var game = new FrontStatus.Game("", 4, 3, 0, 0, 0, 0, false, List.of());
        var status = new FrontStatus(
                null, List.of(game), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null);

        assertThat(RestartPlan.between(first, "1", first.successor(2, source, state), version)
                        .losses(status)
                        .orElse(""))
                .isEqualTo(losses);
    }

    @Test
    void credentialsAnywhereInTheUrlLeadToTheSameStore() {
        String store = "store.url=jdbc:postgresql://127.0.0.1/nexq?";
        Generation before = first.successor(2, source.with(store + "user=ann&ssl=true"), state);
        Generation after = before.successor(3, source.with(store + "ssl=true&user=bob"), state);

        assertThat(RestartPlan.between(before, "1", after, "1").changesStore()).isFalse();
    }

    @Test
    void spellingOutADefaultIsNoChange() throws IOException {
        Files.writeString(file, "game: {access-key: 12345678}\nlimits: {message-size: 1024KiB}\n");

        assertThat(first.frontChangeIn(first.successor(2, source, state))).isEmpty();
    }

    @Test
    void aRenewedCertificateCountsLikeAChangedKey() throws IOException {
        Files.writeString(file, "listen: {certificate: cert.pem, private-key: key.pem}\n");
        Files.writeString(home.resolve("cert.pem"), "old");
        Generation serving = Generation.first(source, state).successor(2, source, state);
        Files.writeString(home.resolve("cert.pem"), "new");

        assertThat(serving.frontChangeIn(serving.successor(3, source, state)))
                .contains("the file that listen.certificate names");
    }

    @Test
    void aSuccessorRevokesRemovedAccountsAndChangedPasswordsInBatches() throws IOException {
        Path accounts = home.resolve("accounts.yaml");
        Files.writeString(
                accounts,
                IntStream.rangeClosed(1, 10_003)
                        .mapToObj(pid -> "- {pid: " + pid + ", password: old}\n")
                        .collect(Collectors.joining()));
        Generation second = first.successor(2, source, state);
        Files.writeString(
                accounts,
                "[{pid: 1, password: old, name: renamed}, {pid: 2, password: new}, {pid: 20000, password: added}]");

        List<ControlRequest.Revoke> requests =
                second.successor(3, source, state).revocations();

        assertThat(requests).extracting(request -> request.removed().size()).containsExactly(10_000, 1, 0);
        assertThat(requests.stream()
                        .flatMap(request -> request.removed().stream())
                        .sorted()
                        .toList())
                .isEqualTo(LongStream.rangeClosed(3, 10_003).boxed().toList());
        assertThat(requests).flatExtracting(ControlRequest.Revoke::changed).containsExactly(2L);
    }

    @Test
    void theStartAfterACrashDeletesTheOldAccountsEvenIfItFails() throws IOException {
        Path copy =
                Snapshot.accountsIn(first.successor(2, source, state).snapshot().directory());
        assertThat(copy).exists();
        Files.writeString(file, "not: [valid");

        assertThatThrownBy(() -> Generation.first(source, state)).isInstanceOf(Failure.class);

        assertThat(copy).doesNotExist();
    }

    @Test
    void theDemoDoesNotRunOnTheStateOfAConfigThatStillExists() throws IOException {
        var demo = new ConfigSource(null, List.of());
        assertThatThrownBy(() -> Generation.first(demo, state)).hasMessageContaining(file.toString());

        Files.delete(file);

        assertThat(Generation.first(demo, state).number()).isEqualTo(1);
    }

    @Test
    void mistakesNameTheOriginalFile() throws IOException {
        Files.writeString(home.resolve("accounts.yaml"), "- {pid: 1000, password: one}\n- {pid: x, password: two}\n");
        Path copy = first.snapshot().directory().resolve("plugins/game.jar");

        assertThatThrownBy(() -> first.successor(2, source, state))
                .hasMessageStartingWith(home.resolve("accounts.yaml").toString());
        assertThat(first.snapshot().withOriginalPaths(Failure.usage(copy + " is broken.")))
                .hasMessage(home.resolve("plugins/game.jar") + " is broken.");
    }
}
