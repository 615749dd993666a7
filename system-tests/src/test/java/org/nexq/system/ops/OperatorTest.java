package org.nexq.system.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.status.FrontStatus;
import org.nexq.model.NexException;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Metrics;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** What an operator sees of one server with three workers. */
class OperatorTest {
    private static final int DIAGNOSTICS = 96;
    private static final int SLEEP = 2;
    private static final int WHO_AM_I = 4;
    private static final byte[] NOTHING = {};
    private static final String TOKEN = "token-16180";
    private static final String NAME = "<img src=x onerror=alert(1)>\nforged\u001b[2J\u202eマリオ";
    private static final String NAME_AS_TEXT = "<img src=x onerror=alert(1)>\\nforged\\u001b[2J\\u202eマリオ";

    private static RealServer server;

    @BeforeAll
    static void start() {
        server = RealServer.builder()
                .set("workers.threads=2", "log.file=nexq.log", "limits.waiting-time=80s")
                .plugin("tavern", PluginJar.of(Tavern.class))
                .allowErrors("Tavern.Brawl failed")
                .prepare();
        server.nexq("run", "--workers", "3").awaitReady();
    }

    @AfterAll
    static void stop() throws IOException {
        try (RealServer stopping = server) {
            stopping.nexq("stop").succeeds();

            assertThat(stopping.sandbox().processes()).isEmpty();
            assertThat(Files.readAllLines(stopping.directory().resolve("nexq.log")))
                    .containsExactlyInAnyOrderElementsOf(stopping.log().lines().toList());
        }
    }

    @Test
    void threeWorkersShareTheCallsAndEachClientsRunInOrder() {
        Set<Long> pouring = new HashSet<>();
        Set<Long> answering = new HashSet<>();
        int bursts = 0;
        // The front passes over a worker that stalls, so one burst may not reach all.
        for (; bursts < 10 && pouring.size() < 3; bursts++) {
            pourTwoHundredPints(pouring, answering);
        }

        assertThat(pouring).hasSize(3).hasSameElementsAs(server.workerPids()).doesNotContain(server.frontPid());
        assertThat(answering).isSubsetOf(pouring);
        int pints = 200 * bursts;
        Waiting.until(
                "the workers' counters add up", () -> server.metrics().sum("nexq_plugin_tavern_pints_total") == pints);
    }

    private static void pourTwoHundredPints(Set<Long> pouring, Set<Long> answering) {
        List<NexClient> clients = IntStream.range(0, 8).mapToObj(server::login).toList();
        List<List<CompletableFuture<byte[]>>> pints = new ArrayList<>();
        List<CompletableFuture<byte[]>> identities = new ArrayList<>();
        for (NexClient client : clients) {
            pints.add(Stream.generate(() -> client.callAsync(Tavern.PROTOCOL, Tavern.POUR, NOTHING))
                    .limit(25)
                    .toList());
            IntStream.range(0, 25).forEach(i -> identities.add(client.callAsync(DIAGNOSTICS, WHO_AM_I, NOTHING)));
        }

        for (List<CompletableFuture<byte[]>> ofOneClient : pints) {
            List<Long> startsAndEnds = new ArrayList<>();
            for (CompletableFuture<byte[]> reply : ofOneClient) {
                var pint = tail(reply.join(), 3 * Long.BYTES);
                pouring.add(pint.u64());
                startsAndEnds.addAll(List.of(pint.u64(), pint.u64()));
            }
            assertThat(startsAndEnds).isSorted();
        }
        identities.forEach(
                reply -> answering.add(tail(reply.join(), Integer.BYTES).u32()));
        clients.forEach(NexClient::close);
    }

    @Test
    void statusAndConnectionsShowAPlayerWhomKickDisconnects() throws IOException {
        try (NexClient player = server.login(0);
                NexClient stranger = server.connector().connect()) {
            server.awaitStatus(
                    "only these two are connected", status -> status.front().connections() == 2);

            JsonNode status = json(server.nexq("status", "--json"));
            assertThat(status.at("/front/pid").asLong()).isEqualTo(server.frontPid());
            assertThat(status.at("/front/connections").asInt()).isEqualTo(2);
            assertThat(status.at("/front/waiting").asInt(-1)).isZero();
            assertThat(status.get("workers")).hasSize(3).allSatisfy(worker -> {
                assertThat(worker.get("pid").asLong()).isIn(server.workerPids());
                assertThat(worker.get("pool").asText()).isEqualTo("default");
                assertThat(worker.get("state").asText()).isEqualTo("ready");
                assertThat(List.of(worker.get("in_flight"), worker.get("calls")))
                        .allMatch(JsonNode::isIntegralNumber);
            });
            assertThat(server.metrics().sum("nexq_connections")).isEqualTo(2);
            assertThat(server.nexq("connections").succeeds().out().lines())
                    .hasSize(3)
                    .anyMatch(line -> line.matches(".* 10000  secure +127.0.0.1:"
                            + player.localAddress().getPort() + " .*"));

            assertThat(server.nexq("kick", "10000").succeeds().out()).isEqualTo("Closed 1 connection.\n");

            Waiting.untilDisconnected(player);
            assertThat(stranger.isOpen()).isTrue();
            assertThat(server.metrics().sum("nexq_connections_closed_total", "reason", "kicked"))
                    .isEqualTo(1);
        }
    }

    @Test
    void aSecondServerIsRefusedTheStateDirectory() {
        assertThat(server.sandbox()
                        .nexq("run", "--dir", server.state().toString())
                        .exitsWith(1)
                        .err()
                        .lines())
                .singleElement()
                .asString()
                .contains(server.state() + " is in use");
        assertThat(server.get("/readyz").statusCode()).isEqualTo(200);
    }

    @Test
    void theMetricsCountWhatTheLoadGeneratorDid() throws IOException {
        long calls = json(server.nexqWithConfig(
                        "bench", "echo", "--connections=10", "--rate=500", "--warm-up=0s", "--time=1s", "--json"))
                .get("total_calls")
                .asLong();

        Metrics metrics = server.metrics();
        assertThat(calls).isPositive();
        assertThat(metrics.sum("nexq_calls_total", "method", "Diagnostics.Echo"))
                .isEqualTo(calls);
        assertThat(metrics.sum("nexq_call_duration_seconds_count", "method", "Diagnostics.Echo"))
                .isEqualTo(calls);
        assertThat(metrics.sum("nexq_call_errors_total", "method", "Diagnostics.Echo"))
                .isZero();
        assertThat(Files.readString(Path.of("../docs/monitoring.md")))
                .contains(metrics.names().stream()
                        .filter(name -> !name.contains("tavern"))
                        .toList());
    }

    @Test
    void topNamesTheSlowMethodAndShowsAPlayersNameAsText() {
        brawl(1);
        try (Jam jam = new Jam()) {
            String top = server.nexq("top").succeeds().out();

            assertThat(top)
                    .containsPattern(
                            "Pool default is behind: \\d+ waiting.* Diagnostics.Sleep takes \\d+% of its handler time")
                    .containsPattern("METHOD .*\nDiagnostics.Sleep ")
                    .contains(NAME_AS_TEXT)
                    .doesNotContain("\u001b", TOKEN);
            jam.isCountedExactly();
        }
    }

    @Test
    void anExceptionIsAFaultAndARefusalIsNot() throws IOException {
        brawl(1);
        try (NexClient player = server.login(0)) {
            assertThatThrownBy(() -> player.call(Tavern.PROTOCOL, Tavern.GREET, NOTHING))
                    .hasMessageContaining("InvalidArgument");
        }

        Metrics metrics = server.metrics();

        assertThat(metrics.sum("nexq_call_errors_total", "method", "Tavern.Greet"))
                .isPositive();
        assertThat(metrics.sum("nexq_call_faults_total", "method", "Tavern.Greet"))
                .isZero();
        assertThat(metrics.sum("nexq_call_faults_total", "method", "Tavern.Brawl"))
                .isPositive();
        String version = json(server.nexq("status", "--json")).get("version").asText();
        assertThat(version).matches("\\d+\\.\\d+\\.\\d+.*");
        assertThat(metrics.sum("nexq_build_info", "version", version)).isEqualTo(1);
    }

    @Test
    void topShowsACallThatOutlastsItsInterval() {
        try (NexClient player = server.login(0)) {
            AtomicBoolean calling = new AtomicBoolean(true);
            byte[] twoSeconds = new NexWriter(player.encoding()).u32(2000).toByteArray();
            CompletableFuture<Void> calls = CompletableFuture.runAsync(
                    () -> {
                        while (calling.get()) {
                            player.call(DIAGNOSTICS, SLEEP, twoSeconds);
                        }
                    },
                    task -> new Thread(task).start());

            String top = server.nexq("top", "--once").succeeds().out();
            calling.set(false);
            calls.join();

            assertThat(top).contains("Diagnostics.Sleep").doesNotContain("\n0 calls/s");
        }
    }

    @Test
    void theDashboardNamesTheSlowMethodAndShowsAPlayersNameAsText() {
        brawl(1);
        try (Jam jam = new Jam()) {
            Waiting.until(
                    "the dashboard has seen the jam",
                    () -> server.get("/dashboard.json").body().contains("Sleep takes"));

            String page = Browser.render(server.sandbox(), server.adminUri("/"));

            assertThat(page)
                    .containsPattern("<p>Pool default is behind: .* Diagnostics.Sleep takes ")
                    .contains(
                            "<span class=\"toned amber\">Diagnostics.Sleep</span>",
                            "<td class=\"left\">Tavern.Brawl</td>")
                    .contains(server.workerPids().stream()
                            .map(pid -> "pid " + pid)
                            .toList())
                    .contains("&lt;img src=x onerror=alert(1)&gt;\\nforged")
                    .contains("Faults/s", "Refused")
                    .doesNotContain("<img src=x", "<img src=\"x\"", TOKEN);
            assertThat(page.split("<canvas", -1)).hasSize(1 + 4);
            jam.isCountedExactly();
        }
    }

    @Test
    void aLineNamesItsProcessPlayerAndMethodAndTheLevelChangesWhileRunning() {
        try (NexClient player = server.login(2)) {
            call(player, Tavern.GREET, "Ada");
            assertThat(server.awaitLog("Greeting Ada"))
                    .matches("\\S+Z INFO  worker-\\d+ \\[pid 10002 Tavern.Greet] Tavern: Greeting Ada");

            server.nexq("log-level", "debug", Tavern.class.getName()).succeeds();
            call(player, Tavern.GREET, "Bob");

            server.awaitLog("DEBUG .*Whispering to Bob");
            assertThat(server.log()).doesNotContain("Whispering to Ada");
            server.nexq("log-level", "info", Tavern.class.getName()).succeeds();
        }
    }

    @Test
    void evenAtTheFinestLevelTheLogHasNoSecretAndNoForgedLine() {
        server.nexq("log-level", "trace").succeeds();
        brawl(1);
        assertThatThrownBy(() -> server.connector().login(NAME, "guess-2718")).isInstanceOf(NexException.class);
        try (NexClient player = server.login(3)) {
            call(player, Tavern.GREET, NAME);
        }
        assertThat(server.awaitLog("Greeting <img")).endsWith(NAME_AS_TEXT);
        server.nexq("log-level", "info").succeeds();

        assertThat(server.log())
                .contains("Threw out Guest[name=" + NAME_AS_TEXT + ", token=***]")
                .doesNotContain(TOKEN, "sesame", "guess-2718", "\u001b", "\u202e")
                .doesNotContainPattern("\\p{XDigit}{32}");
        assertThat(server.log().lines())
                .allMatch(line -> line.matches("\\S+Z [A-Z]+ +(supervisor|front|worker-\\d+) .*"));
    }

    @Test
    void whatRepeatsIsNotLoggedEachTime() {
        brawl(30);
        try (NexClient player = server.login(4)) {
            for (int method : new int[] {77, 77, 77, 78}) {
                assertThatThrownBy(() -> player.call(199, method, NOTHING)).hasMessageContaining("NotImplemented");
            }
        }

        server.awaitLog("No plugin handles .*199.*78");
        assertThat(server.log().lines().filter(line -> line.matches(".*No plugin handles .*199.*77.*")))
                .hasSize(1);
        assertThat(server.log().lines().filter(line -> line.endsWith(": Tavern.Brawl failed")))
                .as("at most one stack for each worker, and another after a quiet minute")
                .hasSizeBetween(1, 6);
    }

    private static void brawl(int times) {
        try (NexClient player = server.login(1)) {
            for (int i = 0; i < times; i++) {
                assertThatThrownBy(() -> call(player, Tavern.BRAWL, NAME, TOKEN))
                        .hasMessageContaining("Core::Exception");
            }
        }
        server.awaitStatus(
                "the front knows of the error",
                status -> status.notes().stream()
                        .map(FrontStatus.Note::text)
                        .anyMatch(text -> text.contains("Threw out")));
    }

    private static void call(NexClient player, int method, String... parameters) {
        var body = new NexWriter(player.encoding());
        Stream.of(parameters).forEach(body::string);
        player.call(Tavern.PROTOCOL, method, body.toByteArray());
    }

    private static NexReader tail(byte[] reply, int count) {
        return new NexReader(reply, reply.length - count, count, server.game().encoding());
    }

    private static JsonNode json(Command command) throws IOException {
        return new ObjectMapper().readTree(command.succeeds().out());
    }

    /** Far more clients that call Sleep, one call after another, than there are handler threads. */
    private static final class Jam implements AutoCloseable {
        private final double before = counted();
        private final List<NexClient> clients =
                Stream.generate(server.connector()::connect).limit(60).toList();
        private volatile boolean over;
        private final List<CompletableFuture<Integer>> counts =
                clients.stream().map(client -> sleep(client, 0)).toList();

        private CompletableFuture<Integer> sleep(NexClient client, int done) {
            return over
                    ? CompletableFuture.completedFuture(done)
                    : client.callAsync(
                                    DIAGNOSTICS,
                                    SLEEP,
                                    new NexWriter(client.encoding()).u32(100).toByteArray())
                            .thenCompose(reply -> sleep(client, done + 1));
        }

        void isCountedExactly() {
            over = true;
            int calls = counts.stream().mapToInt(CompletableFuture::join).sum();
            assertThat(counted() - before).isEqualTo(calls);
        }

        /** A method has no series until it has been called. */
        private static double counted() {
            Metrics metrics = server.metrics();
            return metrics.text().contains("Diagnostics.Sleep")
                    ? metrics.sum("nexq_calls_total", "method", "Diagnostics.Sleep")
                    : 0;
        }

        @Override
        public void close() {
            over = true;
            clients.forEach(NexClient::close);
        }
    }
}
