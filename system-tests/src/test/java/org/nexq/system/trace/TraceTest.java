package org.nexq.system.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.lane.Lane;
import org.nexq.model.NexException;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;
import org.nexq.testkit.Recording;

class TraceTest {
    private static final String PIN = "pin-31337";
    private static final String KEY = "key-27182";
    private static final String TOKEN = "token-16180";
    private static final String NASTY_NAME = "<b>\n\u001b[2J\u009b\u202eé";
    private static final int DIAGNOSTICS = 96;
    private static final int HALT = 7;

    private static RealServer server;
    private static NexClient ann;
    private static NexClient bob;

    @BeforeAll
    static void play() {
        server = RealServer.builder()
                .plugin("shop", PluginJar.of(Shop.class))
                .allowErrors("Shop.Buy failed", "exited with code 96")
                .start();
        ann = server.login(0);
        bob = server.login(1);
        buy(ann, 1);
        bob.call(
                Shop.PROTOCOL,
                Shop.RENAME,
                new NexWriter(bob.encoding()).string(NASTY_NAME).toByteArray());
        assertThatThrownBy(() -> buy(ann, 0)).hasMessageContaining("Core::Exception");

        byte[] order = order(bob, 1);
        sendBroken(bob, Shop.PROTOCOL, Shop.BUY, Arrays.copyOf(order, order.length - 1));
        sendBroken(bob, Shop.PROTOCOL, Shop.RENAME, new byte[] {(byte) 0xCA, (byte) 0xFE});
        try (NexClient stranger = server.connector().connect()) {
            sendBroken(
                    stranger,
                    10,
                    2,
                    new NexWriter(stranger.encoding()).string("x").string(TOKEN).toByteArray());
        }
        assertThatThrownBy(() -> bob.call(DIAGNOSTICS, HALT, new byte[0])).hasMessageContaining("OperationAborted");
        server.awaitStatus("a new worker is up", status -> status.front().ready());
    }

    @AfterAll
    static void stop() {
        ann.close();
        bob.close();
        server.close();
    }

    @Test
    void aCallThatMadeAHandlerThrowIsFoundSavedAndReproduced() throws IOException {
        String found =
                server.nexq("trace", "--error", "Core::Exception").succeeds().out();
        assertThat(found.lines())
                .singleElement()
                .asString()
                .contains(
                        "player " + ann.pid() + " Shop.Buy(",
                        "count=0",
                        "Core::Exception: java.lang.ArithmeticException");

        Path file = server.directory().resolve("ann.jsonl");
        server.nexq("trace", "--player", Long.toString(ann.pid()), "--method", "shop", "--save", file.toString())
                .succeeds();

        assertThat(Files.readAllLines(file)).hasSize(3);
        assertNoSecret(Files.readString(file));
        try (var kit = org.nexq.testkit.TestServer.of(new Shop())) {
            assertThatThrownBy(() -> Recording.read(file).replay(kit))
                    .isInstanceOf(NexException.class)
                    .hasCauseInstanceOf(ArithmeticException.class);
        }
    }

    @Test
    void slowerThanLeavesOutTheQuick() {
        assertThat(server.nexq("trace", "--method", "Shop", "--slower-than", "1us")
                        .succeeds()
                        .out())
                .contains("Shop.Buy");
        assertThat(server.nexq("trace", "--method", "Shop", "--slower-than", "1h")
                        .succeeds()
                        .out())
                .isEmpty();
    }

    @Test
    void textShowsCallsRepliesAndPushesWithSecretsMaskedAndNamesEscaped() {
        String text = server.nexq("trace").succeeds().out();

        assertThat(text)
                .contains("holder=\"Ann\", pin=<secret>", "each=18446744073709551615, voucher=<secret>")
                .contains("\n    push to player " + ann.pid() + ": Till.Rang(item=\"hat\", voucher=<secret>)\n")
                .contains("Shop.Rename(2 undecoded bytes: 0xcafe) -> Core::InvalidArgument")
                .containsPattern("Shop.Buy\\(\\d+ undecoded bytes\\) ")
                .containsPattern("LoginEx\\(\\d+ undecoded bytes\\) ")
                .containsPattern("Login\\(name=\"player0\"\\) -> .*ticket=<secret>")
                .contains("Diagnostics.Halt() -> Core::OperationAborted: the worker was lost")
                .contains("<b>\\u000a\\u001b[2J\\u009b\\u202eé");
        assertNoSecret(text);
    }

    @Test
    void jsonLinesHoldTheDecodedValues() throws IOException {
        String text = server.nexq("trace", "--json").succeeds().out();
        List<JsonNode> lines = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(text)
                .readAll();

        JsonNode buy = first(lines, "Shop.Buy");
        assertThat(buy.at("/pid").asLong()).isEqualTo(ann.pid());
        assertThat(buy.at("/parameters/order/cards/0"))
                .hasToString("{\"holder\":\"Ann\",\"pin\":\"<secret>\",\"key\":\"<secret>\"}");
        assertThat(buy.at("/result"))
                .hasToString(
                        "{\"each\":18446744073709551615,\"voucher\":\"<secret>\",\"items\":[{\"key\":\"hat\",\"value\":1}]}");
        assertThat(buy.at("/pushes/0/parameters/item").asText()).isEqualTo("hat");
        assertThat(first(lines, "Shop.Rename").at("/parameters/name").asText()).isEqualTo(NASTY_NAME);
        assertThat(text).matches("[\\n -~]*").hasLineCount(lines.size());
        assertNoSecret(text);
    }

    @Test
    void followingShowsTheLastMatchesAndThenNewOnesAlsoFromANewWorker() {
        Command trace = server.nexq("trace", "--follow", "--last", "1", "--method", "Shop.Rename,Diagnostics.Throw");
        Waiting.until("the last match is shown", () -> trace.out().contains("0xcafe"));

        server.nexq("reload").succeeds();
        bob.call(
                Shop.PROTOCOL,
                Shop.RENAME,
                new NexWriter(bob.encoding()).string("Robert").toByteArray());

        Waiting.until("the new call is shown", () -> trace.out().contains("Robert"));
        assertThat(trace.terminate().out()).hasLineCount(2);
        assertThat(trace.err()).isEmpty();
    }

    @Test
    void callsAreShownAtTheirTimeAfterTheClockWasSetBack() throws IOException {
        for (Path lane : Lane.list(server.state().lanes())) {
            setClockBackAnHour(lane);
        }

        String text = server.nexq("trace", "--json", "--method", "Shop.Buy")
                .succeeds()
                .out();

        assertThat(text).contains("Shop.Buy");
        assertThat(Instant.parse(new ObjectMapper().readTree(text).get("time").asText()))
                .isBefore(Instant.now());
    }

    /** A test cannot set the machine's clock, but it can make a lane's note of the clock an hour too late. */
    private static void setClockBackAnHour(Path lane) throws IOException {
        int wallOffset = 16;
        try (FileChannel file = FileChannel.open(lane.resolve("control"), READ, WRITE)) {
            ByteBuffer page = file.map(FileChannel.MapMode.READ_WRITE, 0, 64).order(ByteOrder.LITTLE_ENDIAN);
            assertThat(Instant.EPOCH.plusNanos(System.nanoTime() + page.getLong(wallOffset)))
                    .isCloseTo(Instant.now(), within(1, ChronoUnit.MINUTES));
            page.putLong(
                    wallOffset, page.getLong(wallOffset) + Duration.ofHours(1).toNanos());
        }
    }

    @Test
    void aMistakeGetsOneSentence() {
        assertThat(server.nexq("trace", "--method", "Shop.By").exitsWith(2).err())
                .contains("did you mean Shop.Buy?");
        assertThat(server.nexq("trace", "--save", ".").exitsWith(2).err()).contains("exists already");
        assertThat(server.sandbox()
                        .nexq("trace", "--dir", "nowhere")
                        .exitsWith(1)
                        .err())
                .contains("No server has run in");
    }

    private static JsonNode first(List<JsonNode> lines, String name) {
        return lines.stream()
                .filter(line -> line.path("method").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static void assertNoSecret(String text) {
        for (String secret : List.of(PIN, KEY, TOKEN, "voucher-4711")) {
            assertThat(text).doesNotContain(secret, HexFormat.of().formatHex(secret.getBytes(UTF_8)));
        }
    }

    private static void buy(NexClient client, int count) {
        client.call(Shop.PROTOCOL, Shop.BUY, order(client, count));
    }

    private static byte[] order(NexClient client, int count) {
        Shop.Order order = new Shop.Order("hat", count, List.of(new Shop.Card("Ann", PIN, KEY.getBytes(UTF_8))));
        return new NexWriter(client.encoding()).value(order).toByteArray();
    }

    private static void sendBroken(NexClient client, int protocol, int method, byte[] body) {
        assertThatThrownBy(() -> client.call(protocol, method, body)).hasMessageContaining("Core::InvalidArgument");
    }
}
