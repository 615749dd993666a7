package org.nexq.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.testkit.Fixtures.plugin;
import static org.nexq.testkit.Fixtures.refusalOf;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.nexq.api.Accounts;
import org.nexq.api.Method;
import org.nexq.api.Plugin;
import org.nexq.api.Protocol;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;

class SetupTest {
    record Settings(int maxPlayers, Duration roundTime, List<String> maps) {
        Settings {
            if (maxPlayers < 2) {
                throw new IllegalArgumentException("max-players must be at least 2");
            }
        }
    }

    @Protocol(id = 150)
    static final class Unencodable {
        @Method(1)
        void take(Thread thread) {}
    }

    @Protocol(id = 150)
    static final class Talkative {
        @Method(value = 1, oneWay = true)
        int tell() {
            return 1;
        }
    }

    @Protocol(id = 150)
    interface Asking {
        @Method(1)
        int ask();
    }

    private Settings read;
    private final Plugin game = plugin("game", setup -> {
        read = setup.settings(new Settings(8, Duration.ofMinutes(3), List.of()));
    });

    @Test
    void settingsAreLaidOverTheDefaults() {
        TestServer.of(game)
                .set("settings.game.round-time", "90s")
                .set("settings.game.maps", List.of("a", "b"))
                .start()
                .close();

        assertThat(read).isEqualTo(new Settings(8, Duration.ofSeconds(90), List.of("a", "b")));
    }

    @Test
    void aBadSettingIsNamed() {
        assertThat(refusalOf(TestServer.of(game).set("settings.game.max-player", 4)))
                .contains("max-player", "max-players");
        assertThat(refusalOf(TestServer.of(game).set("settings.game.max-players", "many")))
                .contains("settings.game.max-players");
        assertThat(refusalOf(TestServer.of(game).set("settings.game.max-players", 1)))
                .contains("at least 2");
        assertThat(refusalOf(TestServer.of(game).set("settings.gmae.max-players", 4)))
                .contains("gmae");
        assertThat(refusalOf(TestServer.of(plugin("bare", setup -> {})).set("settings.bare.size", 4)))
                .contains("settings.bare.size");
    }

    @Test
    void aBadDeclarationNamesThePluginAndThePlace() {
        assertRefused(setup -> setup.serve(new Unencodable()), "Unencodable.take()", "Thread has no form on the wire");
        assertRefused(setup -> setup.serve(new Talkative()), "Talkative.tell() is one-way");
        assertRefused(setup -> setup.serve(Talkative.class), "pass new Talkative()");
        assertRefused(setup -> setup.serve("text"), "not marked @Protocol");
        assertRefused(setup -> setup.push(Asking.class), "Asking.ask() is a push");
        assertRefused(setup -> setup.counter("Wins", "help"), "\"Wins\"");
        assertRefused(setup -> setup.every(Duration.ZERO, "spin", () -> {}), "spin");
        assertRefused(setup -> setup.context().hook(Accounts.class), "may only declare");
        assertThat(refusalOf(plugin("My Game", setup -> {}))).contains("\"My Game\"", "lower-case");
        assertThat(refusalOf(game, game)).contains("Two plugins are named game");
    }

    @Test
    void metricsAndTheLoggerBearThePluginsName() {
        try (TestServer server = TestServer.of(plugin("my-game", setup -> {
            setup.counter("rounds", "Rounds played.", Map.of("mode", "solo")).add(2);
            setup.counter("rounds", "Rounds played.", Map.of("mode", "team")).increment();
            setup.gauge("heat", "How hot it is.", () -> 0.5);
            assertThat(setup.context().logger().getName()).isEqualTo("plugin.my-game");
        }))) {
            assertThat(server.metric("nexq_plugin_my_game_rounds_total")).isEqualTo(3);
            assertThat(server.metric("nexq_plugin_my_game_rounds_total", Map.of("mode", "team")))
                    .isOne();
            assertThat(server.metric("nexq_plugin_my_game_heat")).isEqualTo(0.5);
        }
    }

    @Test
    void migrationsRunOnceAndLaterStepsFollowAtAReload() {
        List<Migration> steps =
                new ArrayList<>(List.of(Migration.of(1, "CREATE TABLE t (a INTEGER); INSERT INTO t VALUES (1)")));
        try (TestServer server =
                TestServer.of(plugin("game", setup -> setup.migrations(steps.toArray(Migration[]::new))))) {
            server.start();
            steps.add(Migration.of(2, "INSERT INTO t VALUES (2)"));
            server.restartWorker();

            List<Integer> rows =
                    server.sql(sql -> sql.query("SELECT a FROM t ORDER BY a").list(Integer.class));
            assertThat(rows).containsExactly(1, 2);
        }
    }

    private static void assertRefused(Consumer<Setup> declarations, String... words) {
        assertThat(refusalOf(plugin("game", declarations)))
                .contains("The plugin game")
                .contains(words);
    }
}
