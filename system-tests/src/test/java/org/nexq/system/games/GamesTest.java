package org.nexq.system.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.client.NexClient;
import org.nexq.internal.config.GameConfig;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;
import org.nexq.testsupport.TemporaryPostgres;

/** Two games, red and blue, with the same dialect, accounts and plugins, on one server. */
class GamesTest {
    private static final byte[] NOTHING = {};

    private static ServerBuilder twoGames(SqlDialect dialect) {
        ServerBuilder builder = RealServer.builder()
                .plugin("probe", PluginJar.of(Probe.class))
                .set("game.key-derivation=salted", "settings.probe.greeting=1", "games.blue.settings.probe.greeting=2");
        for (String game : List.of("red", "blue")) {
            builder.set(
                    "games." + game + ".listen.auth-port=" + Ports.free(),
                    "games." + game + ".listen.secure-port=" + Ports.free());
        }
        return dialect == SqlDialect.SQLITE
                ? builder
                : builder.set("store.url=" + TemporaryPostgres.shared().newDatabase());
    }

    private static NexClient login(RealServer server, String name, int account) {
        GameConfig game = server.config().games().get(name);
        return NexClient.to(
                        game.game(),
                        new InetSocketAddress(
                                game.listen().address(), game.listen().authPort()))
                .login(
                        RealServer.account(account).name(),
                        RealServer.account(account).password());
    }

    private static int number(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
    }

    private static int ask(NexClient client, int method) {
        return number(client.call(Probe.PROTOCOL, method, NOTHING));
    }

    @ParameterizedTest
    @EnumSource
    void nothingCrossesFromOneGameToAnother(SqlDialect dialect) {
        try (RealServer server = twoGames(dialect)
                        .allowErrors("ignores|outlived|hung")
                        .set("shutdown-timeout=1s")
                        .start();
                NexClient red = login(server, "red", 0);
                NexClient blue = login(server, "blue", 0);
                NexClient other = login(server, "blue", 1)) {
            assertThat(List.of(ask(red, Probe.COUNT), ask(red, Probe.COUNT), ask(blue, Probe.COUNT)))
                    .as("a static field")
                    .containsExactly(1, 2, 1);
            assertThat(List.of(ask(red, Probe.NOTE), ask(red, Probe.NOTE), ask(blue, Probe.NOTE)))
                    .as("a table")
                    .containsExactly(1, 2, 1);
            assertThat(List.of(ask(red, Probe.ONLINE), ask(blue, Probe.ONLINE))).containsExactly(1, 2);

            for (NexClient client : List.of(red, blue, other)) {
                client.call(Probe.PROTOCOL, Probe.SUBSCRIBE, NOTHING);
            }
            red.call(Probe.PROTOCOL, Probe.PUSH, NOTHING);
            blue.call(Probe.PROTOCOL, Probe.PUSH, NOTHING);
            assertThat(number(red.nextPush(Waiting.PATIENCE).body())).isOne();
            assertThat(number(blue.nextPush(Waiting.PATIENCE).body()))
                    .as("the first push in blue")
                    .isEqualTo(2);
            assertThat(number(other.nextPush(Waiting.PATIENCE).body())).isEqualTo(2);

            red.callAsync(Probe.PROTOCOL, Probe.HANG_IN_LOCK, NOTHING);
            server.awaitLog("\\[red pid \\d+ Serial.Hang] Probe: Hanging");
            blue.call(Probe.PROTOCOL, Probe.LOCK, NOTHING);
            assertThat(ask(blue, Probe.NOTE))
                    .as("a write while red holds its lock, group and writer")
                    .isEqualTo(2);
            server.workerPids()
                    .forEach(pid -> ProcessHandle.of(pid).orElseThrow().destroyForcibly());
            server.allowErrors("signal 9");
        }
    }

    /** Red's handlers take every thread and connection that they can get, and then cost the pool all its workers. */
    @Test
    void aGameWhoseHandlersAllHangLeavesTheOtherServed() {
        hangRedsHandlers(SqlDialect.SQLITE);
    }

    @Test
    @Tag("long")
    void soItIsOnPostgresql() {
        hangRedsHandlers(SqlDialect.POSTGRESQL);
    }

    private static void hangRedsHandlers(SqlDialect dialect) {
        int players = 80;
        List<NexClient> reds = new ArrayList<>();
        try (RealServer server = twoGames(dialect)
                        .accounts(players)
                        .workers(2)
                        .set(
                                "workers.threads=16",
                                "workers.call-timeout=2s",
                                "limits.waiting-time=2s",
                                "shutdown-timeout=1s")
                        .allowErrors("outlived|hung|handler would not")
                        .atFullSpeed()
                        .start();
                NexClient blue = login(server, "blue", 0)) {
            List<Long> first = server.workerPids();
            IntStream.range(0, 4).forEach(warmUp -> ask(blue, Probe.NOTE));
            IntStream.range(0, players).forEach(account -> reds.add(login(server, "red", account)));
            // Neighbouring calls go to different workers, so each worker gets one that hangs for certain.
            for (int i = 0; i < players; i++) {
                reds.get(i)
                        .callAsync(Probe.PROTOCOL, i % 4 < 2 ? Probe.HANG_NON_BLOCKING : Probe.HANG_IN_STORE, NOTHING);
            }

            long worstNs = worstWaitNs(
                    server,
                    blue,
                    () -> first.stream().noneMatch(pid -> ProcessHandle.of(pid).isPresent()));

            Waiting.until("the front has counted both", () -> server.metrics().sum("nexq_worker_restarts_total") >= 2);
            assertThat(server.metrics().sum("nexq_worker_restarts_total")).isEqualTo(2);
            System.out.printf("Beside hung handlers on %s, the worst wait was %d ms.%n", dialect, worstNs / 1_000_000);
        } finally {
            reds.forEach(NexClient::close);
        }
    }

    @Test
    @Tag("long")
    void aFloodedGameIsRefusedAndTheOtherIsNot() {
        int players = 200;
        List<NexClient> reds = new ArrayList<>();
        try (RealServer server = twoGames(SqlDialect.SQLITE)
                        .accounts(players)
                        .set("workers.threads=16", "limits.waiting-calls=100")
                        .atFullSpeed()
                        .start();
                NexClient blue = login(server, "blue", 0)) {
            IntStream.range(0, 4).forEach(warmUp -> ask(blue, Probe.NOTE));
            IntStream.range(0, players).forEach(account -> reds.add(login(server, "red", account)));
            byte[] halfASecond = ByteBuffer.allocate(4)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(500)
                    .array();
            CompletableFuture<?> flood = CompletableFuture.allOf(reds.stream()
                    .flatMap(red -> Stream.generate(() -> red.callAsync(96, 2, halfASecond))
                            .limit(10))
                    .toArray(CompletableFuture<?>[]::new));

            long worstNs = worstWaitNs(server, blue, flood::isDone);

            assertThat(server.get("/metrics").body())
                    .containsPattern("nexq_refused_calls_total\\{game=\"red\",reason=\"waiting_calls\"} [1-9]")
                    .contains("nexq_call_errors_total{game=\"blue\",method=\"Probe.Note\"} 0");
            System.out.printf("Beside a flood, the worst wait was %d ms.%n", worstNs / 1_000_000);
        } finally {
            reds.forEach(NexClient::close);
        }
    }

    /** Logs in to blue and writes there, again and again. Any failure fails the test. */
    private static long worstWaitNs(RealServer server, NexClient blue, BooleanSupplier done) {
        AtomicLong worstNs = new AtomicLong();
        Waiting.until("the trouble in red to end", () -> {
            for (Runnable step : List.<Runnable>of(
                    () -> ask(blue, Probe.NOTE), () -> login(server, "blue", 1).close())) {
                long startNs = System.nanoTime();
                step.run();
                worstNs.accumulateAndGet(System.nanoTime() - startNs, Math::max);
            }
            return done.getAsBoolean();
        });
        return worstNs.get();
    }

    @Test
    void aReloadChangesOneGamesPluginsSettingsAndMethods() throws IOException {
        try (RealServer server = twoGames(SqlDialect.SQLITE).start();
                NexClient red = login(server, "red", 0);
                NexClient blue = login(server, "blue", 0)) {
            Path file = server.directory().resolve("nexq.yaml");
            String before = Files.readString(file);
            Files.writeString(
                    file,
                    before
                            + "games: {Red: {plugins: [auth, secure, example], settings: {probe: {greeting: 7}}, methods: {deny: ['170:1']}}}\n");
            server.nexq("reload", "--game", "red").succeeds();

            assertThat(List.of(ask(red, Probe.GREETING), ask(blue, Probe.GREETING), ask(blue, Probe.COUNT)))
                    .containsExactly(7, 2, 1);
            assertThatThrownBy(() -> ask(red, Probe.COUNT)).hasMessageContaining("NotImplemented");
            assertThat(server.nexqWithConfig("methods").succeeds().out())
                    .containsPattern("red +150:1 +Greeter.Greet +example +secure")
                    .containsPattern("blue +170:1 ")
                    .doesNotContainPattern("red +(170:1|96:1) |blue +150:1");

            Files.writeString(file, before + "games: {red: {plugins: [auth, secure, probe]}}\n");
            server.nexq("reload").succeeds();
            assertThat(ask(red, Probe.GREETING)).isOne();
            assertThatThrownBy(() -> ask(blue, Probe.GREETING))
                    .as("a plugin that only red lists")
                    .hasMessageContaining("NotImplemented");
        }
    }

    @Test
    void commandsMetricsLogsAndTracesNameTheGame() {
        try (RealServer server = twoGames(SqlDialect.SQLITE).start();
                NexClient red = login(server, "red", 0);
                NexClient blue = login(server, "blue", 0)) {
            ask(red, Probe.COUNT);
            assertThatThrownBy(() -> blue.call(99, 1, NOTHING)).hasMessageContaining("NotImplemented");
            String pid = Long.toString(RealServer.account(0).pid());

            server.awaitLog("\\[red pid " + pid + " Probe.Count] probe: Counted");
            server.awaitLog("\\[blue] Responder: No plugin handles protocol 99");
            assertThat(server.get("/metrics").body())
                    .contains(
                            "nexq_players_online{game=\"red\"} 1",
                            "nexq_calls_total{game=\"red\",method=\"Probe.Count\"} 1");
            assertThat(server.get("/dashboard.json").body()).contains("\"games\":[{\"name\":\"blue\"");
            assertThat(server.nexq("status").succeeds().out())
                    .containsPattern("blue +1 ")
                    .containsPattern("red +1 ");
            assertThat(server.nexq("status", "--game", "RED", "--json")
                            .succeeds()
                            .out())
                    .contains("\"name\":\"red\"")
                    .doesNotContain("blue");
            assertThat(server.nexq("top", "--once", "--interval", "100ms")
                            .succeeds()
                            .out())
                    .containsPattern("red +Probe.Count");
            assertThat(server.nexq("connections", "--game", "blue").succeeds().out())
                    .contains("blue")
                    .doesNotContain("red");
            assertThat(server.nexq("trace", "--method", "Count").succeeds().out())
                    .contains(" red player " + pid + " Probe.Count()");
            assertThat(server.nexq("trace", "--game", "blue", "--json")
                            .succeeds()
                            .out())
                    .contains("\"game\":\"blue\"")
                    .doesNotContain("Probe.Count");
            assertThat(server.nexqWithConfig("call", "--game", "blue", "Probe.Greeting")
                            .succeeds()
                            .out()
                            .strip())
                    .isEqualTo("2");
            assertThat(server.nexqWithConfig("call", "Probe.Greeting")
                            .exitsWith(2)
                            .err())
                    .contains("--game", "blue, red");
            assertThat(server.nexq("status", "--game", "rad").exitsWith(2).err())
                    .contains("did you mean red?");
            assertThat(server.nexq("stop", "--game", "red").exitsWith(2).err()).contains("all games");
            assertThat(server.nexq("check").succeeds().out()).contains("red: 8 accounts");

            server.nexq("kick", pid, "--game", "red").succeeds();
            Waiting.untilDisconnected(red);
            assertThat(ask(blue, Probe.GREETING)).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aServerThatGetsGamesKeepsItsTablesAsTheGameDefault(SqlDialect dialect) throws IOException {
        ServerBuilder builder = RealServer.builder().plugin("probe", PluginJar.of(Probe.class));
        if (dialect == SqlDialect.POSTGRESQL) {
            builder.set("store.url=" + TemporaryPostgres.shared().newDatabase());
        }
        try (RealServer server = builder.start()) {
            try (NexClient client = server.login(0)) {
                ask(client, Probe.NOTE);
            }
            server.nexq("stop").succeeds();
            Path file = server.directory().resolve("nexq.yaml");
            String before = Files.readString(file);

            Files.writeString(file, before + "games: {old: {}}\n");
            assertThat(server.nexq("run").exitsWith(1).err()).contains("Game old:", "name their game default");

            Files.writeString(
                    file,
                    before
                            + "games: {default: {}, new: {listen: {auth-port: %d, secure-port: %d}}}\n"
                                    .formatted(Ports.free(), Ports.free()));
            server.run();
            try (NexClient client = server.login(0)) {
                assertThat(ask(client, Probe.NOTE)).isEqualTo(2);
            }
            server.nexq("stop").succeeds();

            Files.writeString(file, Files.readString(file).replace("default:", "renamed:"));
            assertThat(server.nexq("run").exitsWith(1).err()).contains("Game renamed:", "name their game default");
        }
    }

    @Test
    void checkNamesWhatHasNoEffectInAnyGame() {
        try (RealServer server = twoGames(SqlDialect.SQLITE).prepare()) {
            assertThat(server.nexq("check", "--set", "pools.p.plugins=ranking")
                            .exitsWith(2)
                            .err())
                    .contains("pools.p.plugins names ranking, which no game");
            assertThat(server.nexq("check", "--set", "methods.deny=96,121", "--set", "games.red.methods.deny=11")
                            .succeeds()
                            .err())
                    .contains(
                            "methods.deny lists 121, which no plugin has",
                            "[red] ConfigChecks: methods turns all of protocol 11 off");
            assertThat(server.nexqWithConfig(
                                    "call",
                                    "--game",
                                    "red",
                                    "--set",
                                    "methods.deny=96",
                                    "--set",
                                    "games.red.methods.deny=170",
                                    "Diagnostics.Echo")
                            .exitsWith(2)
                            .err())
                    .contains("turns Diagnostics.Echo off");
        }
    }
}
