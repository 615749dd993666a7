package org.nexq.internal.front.transport.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.process.Failure;

@ExtendWith(LeakWatch.class)
class HppTest {
    private static final String BOUNDARY = "--------BOUNDARY--------1A2B";
    private static final String PASSWORD_SIGNATURE = "000102030405060708090A0B0C0D0E0F";

    private final InetSocketAddress address = new InetSocketAddress("127.0.0.1", EchoNetwork.freePort());

    @TempDir
    Path directory;

    @Test
    void handsOverTheClaimsAndTheRequestAndSendsTheReply() throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            RawHttp.Response response = socket.send(post("rmc")).response();
            assertThat(response.status()).isEqualTo(200);
            assertThat(response.body()).asString().isEqualTo("rmc");
            HppExchange exchange = server.exchanges.get(0);
            assertThat(exchange.pid()).isEqualTo(-1);
            assertThat(exchange.address().getAddress()).isEqualTo(address.getAddress());
            assertThat(exchange.passwordSignature()).asHexString().isEqualTo(PASSWORD_SIGNATURE);
        }
    }

    @Test
    void takesThePartAsBinaryWithOrWithoutAFileName() throws IOException {
        var random = new Random(1);
        try (var server = server();
                var socket = new RawHttp(address)) {
            for (int i = 0; i < 400; i++) {
                var body = new StringBuilder();
                random.ints(1 + random.nextInt(12), 0, 9).forEach(n -> body.append("\r\n-\0\u00ff\u00c3 %+".charAt(n)));
                String request = post(body.toString(), i % 2 == 0 ? "" : "; filename=\"file\"");
                assertThat(socket.send(request).response().body())
                        .isEqualTo(body.toString().getBytes(ISO_8859_1));
            }
            assertThat(server.exchanges).hasSize(400);
        }
    }

    @Test
    void takesAWholeUrlAsTheTarget() throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            String request = post("rmc").replace("/hpp/", "https://127.0.0.1:443/hpp/");
            assertThat(socket.send(request).response().status()).isEqualTo(200);
            assertThat(server.exchanges).hasSize(1);
        }
    }

    @Test
    void takesSignaturesInEitherCase() throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            String request = post("rmc").replace(sign("rmc"), sign("rmc").toLowerCase(Locale.ROOT));
            assertThat(socket.send(request).response().status()).isEqualTo(200);
            assertThat(server.exchanges).hasSize(1);
        }
    }

    @Test
    void answersPipelinedRequestsInOrder() throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            socket.send(post("one") + post("two") + post("three").replace("Host: x", "Connection: close"));
            for (String expected : List.of("one", "two", "three")) {
                assertThat(socket.response().body()).asString().isEqualTo(expected);
            }
            socket.awaitClose();
            assertThat(server.exchanges).hasSize(3);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "pid:, xid:, 400, bad_http",
        "pid: 1, pid: -, 400, bad_http",
        "token:, xoken:, 400, bad_http",
        "signature1:, xignature1:, 400, bad_http",
        "signature2:, xignature2:, 400, bad_http",
        "signature2: 00, signature2: zz, 400, bad_http",
        "signature2: 00, signature2:, 400, bad_http",
        "name=\"file\", name=\"fold\", 400, bad_http",
        "multipart/form-data, text/plain, 400, bad_http",
        "; boundary=, ; x=, 400, bad_http",
        "Content-Type, Content-Typo, 400, bad_http",
        "Content-Disposition, Content-Composition, 400, bad_http",
        "HTTP/1.1, nonsense, 400, bad_http",
        "/hpp/, /, 404, bad_http",
        "POST, PUT, 405, bad_http",
        "rmc, RMC, 400, bad_hpp_signature"
    })
    void refusesABrokenRequestBeforeTheFrontSeesIt(String part, String replacement, int status, String fault)
            throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            assertThat(socket.send(post("rmc").replace(part, replacement))
                            .response()
                            .status())
                    .isEqualTo(status);
            socket.awaitClose();
            server.awaitFaults(fault, 1);
            assertThat(server.exchanges).isEmpty();
        }
    }

    @Test
    void refusesWhatIsOverTheSizeLimits() throws IOException {
        try (var server = server("limits.http-body-size=1KiB", "limits.http-header-size=1KiB");
                var body = new RawHttp(address);
                var announced = new RawHttp(address);
                var headers = new RawHttp(address)) {
            assertThat(body.send(post("x".repeat(1024))).response().status()).isEqualTo(413);
            announced.send("POST /hpp/ HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2000\r\n\r\n");
            assertThat(announced.response().status()).isEqualTo(413);
            headers.send(post("rmc").replace("normaltoken", "x".repeat(1024)));
            assertThat(headers.response().status()).isEqualTo(431);
            server.awaitFaults("http_body_too_large", 2);
            server.awaitFaults("http_headers_too_large", 1);
        }
    }

    @Test
    void unfinishedBodiesShareOneLimitAndGiveItBack() throws IOException {
        String large = post("x".repeat(700_000));
        try (var server = server("limits.buffer-bytes=1MiB", "limits.handshake-time=60s")) {
            try (var first = new RawHttp(address);
                    var second = new RawHttp(address);
                    var small = new RawHttp(address)) {
                first.send(large.substring(0, 600_000));
                try {
                    second.send(large.substring(0, 600_000));
                } catch (IOException closed) {
                    // The refusal may come before the last of it is written.
                }
                await().atMost(EchoNetwork.PATIENCE)
                        .until(() -> server.metric("nexq_socket_faults_total", "http_buffers_full") > 0);
                assertThat(small.send(post("rmc")).response().status()).isEqualTo(200);
            }
            server.awaitMetric("nexq_sockets", "", 0);
            try (var later = new RawHttp(address)) {
                for (int i = 0; i < 3; i++) {
                    assertThat(later.send(large).response().body()).hasSize(700_000);
                }
            }
        }
    }

    @Test
    void whenBodiesFillTheBuffersTheAddressThatHoldsTheMostPays() throws IOException {
        String request = post("x".repeat(500_000));
        try (var server = server(
                        "limits.buffer-bytes=1MiB",
                        "limits.handshake-time=60s",
                        "demo.accounts=false",
                        "listen.proxy-protocol=true");
                var player = new RawHttp(address).send(from("198.51.100.1"));
                var first = new RawHttp(address).send(from("198.51.100.2"));
                var second = new RawHttp(address).send(from("198.51.100.2"))) {
            first.send(request.substring(0, 350_000));
            second.send(request.substring(0, 340_000));
            await().atMost(EchoNetwork.PATIENCE).until(() -> server.metric("nexq_socket_buffered_bytes", "") > 689_000);

            assertThat(player.send(request).response().body()).hasSize(500_000);
            assertThat(first.response().status()).isEqualTo(503);
            server.awaitFaults("http_buffers_full", 1);
        }
    }

    @Test
    void aReplyThatIsNotReadCountsAgainstTheBuffers() throws IOException {
        try (var server = server(
                        "limits.buffer-bytes=20MiB", "limits.http-body-size=16MiB", "limits.handshake-time=60s");
                var first = new RawHttp(address);
                var second = new RawHttp(address)) {
            first.send(post("x".repeat(16_000_000)));
            server.awaitMetric("nexq_socket_buffered_bytes", "", 16_000_000);
            assertThat(second.send(post("x".repeat(6_000_000))).response().status())
                    .isEqualTo(200);
            server.awaitFaults("http_buffers_full", 1);
            server.awaitMetric("nexq_socket_buffered_bytes", "", 0);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PROXY TCP4 198.51.100.7 192.0.2.1 4000 443, 198.51.100.7",
        "PROXY TCP6 2001:db8::7 2001:db8::1 4000 443, 2001:db8::7",
        "PROXY UNKNOWN, 127.0.0.1",
        "2111000cc6336407c00002010fa001bb, 198.51.100.7",
        "21110011c6336407c00002010fa001bb0100026832, 198.51.100.7",
        "2121002420010db800000000000000000000000720010db80000000000000000000000010fa001bb, 2001:db8::7",
        "20000000, 127.0.0.1"
    })
    void takesThePlayersAddressFromAProxyHeaderOfEitherVersion(String header, String player) throws IOException {
        String sent = header.startsWith("PROXY")
                ? header + "\r\n"
                : "\r\n\r\n\0\r\nQUIT\n" + new String(HexFormat.of().parseHex(header), ISO_8859_1);
        try (var server = server("demo.accounts=false", "listen.proxy-protocol=true");
                var socket = new RawHttp(address)) {
            assertThat(socket.send(sent + post("rmc")).response().status()).isEqualTo(200);
            assertThat(server.exchanges.get(0).address().getAddress()).isEqualTo(InetAddress.getByName(player));
        }
    }

    @Test
    void behindAProxyNothingIsServedWithoutAHeaderOrOverThePlayersLimit() throws IOException {
        try (var server = server("demo.accounts=false", "listen.proxy-protocol=true", "limits.sockets-per-address=1");
                var direct = new RawHttp(address);
                var first = new RawHttp(address);
                var second = new RawHttp(address)) {
            direct.send(post("direct")).awaitClose();
            server.awaitFaults("bad_proxy_header", 1);
            first.send(from("198.51.100.7") + post("first")).response();
            second.send(from("198.51.100.7") + post("second")).awaitClose();
            server.awaitFaults("too_many_sockets_from_address", 1);
            server.awaitMetric("nexq_sockets", "", 1);
            assertThat(server.exchanges).hasSize(1);
        }
    }

    @Test
    void aProxyHeaderIsRefusedUnlessItIsAskedFor() throws IOException {
        try (var server = server();
                var socket = new RawHttp(address)) {
            assertThat(socket.send(from("198.51.100.7") + post("rmc"))
                            .response()
                            .status())
                    .isEqualTo(400);
            assertThat(server.exchanges).isEmpty();
        }
    }

    @Test
    void closesAKeptSocketThatSendsNoWholeRequest() throws IOException {
        try (var server = server("limits.socket-idle-time=300ms");
                var socket = new RawHttp(address)) {
            assertThat(socket.send(post("rmc") + "POST /hpp/ HT").response().status())
                    .isEqualTo(200);
            socket.awaitClose();
            server.awaitFaults("idle", 1);
        }
    }

    @Test
    void speaksHttpsWhenACertificateIsConfigured() throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "server",
                SelfSignedCertificate.obtain(directory, "localhost").chain().get(0));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        try (var server = server(
                        "listen.certificate=" + directory.resolve("cert.pem"),
                        "listen.private-key=" + directory.resolve("key.pem"));
                var socket =
                        new RawHttp(tls.getSocketFactory().createSocket(address.getAddress(), address.getPort()))) {
            assertThat(socket.send(post("rmc")).response().body()).asString().isEqualTo("rmc");
            assertThat(server.exchanges).hasSize(1);
        }
    }

    @Test
    void needsAnAccessKeyInHexadecimal() {
        assertThatThrownBy(() -> server("game.access-key=ridfebb9"))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("game.access-key in hexadecimal");
    }

    private EchoNetwork server(String... settings) {
        Stream<String> hpp = Stream.of("listen.hpp-port=" + address.getPort(), "game.access-key=76f26496");
        return new EchoNetwork(
                directory, Stream.concat(hpp, Stream.of(settings)).toArray(String[]::new));
    }

    private static String from(String player) {
        return "PROXY TCP4 " + player + " 192.0.2.1 4000 443\r\n";
    }

    private static String post(String rmc) {
        return post(rmc, "");
    }

    private static String post(String rmc, String fileName) {
        String body = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; name=\"file\"" + fileName + "\r\n\r\n"
                + rmc + "\r\n--" + BOUNDARY + "--\r\n";
        return String.join(
                "\r\n",
                "POST /hpp/ HTTP/1.1",
                "Host: x",
                "pid: 18446744073709551615",
                "token: normaltoken",
                "signature1: " + sign(rmc),
                "signature2: " + PASSWORD_SIGNATURE,
                "Content-Type: multipart/form-data; boundary=" + BOUNDARY,
                "Content-Length: " + body.length(),
                "",
                body);
    }

    /** With the key padded to 8 bytes, as the consoles do. */
    private static String sign(String rmc) {
        byte[] bytes = rmc.getBytes(ISO_8859_1);
        byte[] key = HexFormat.of().parseHex("76f2649600000000");
        return HexFormat.of().withUpperCase().formatHex(Keys.hmacMd5(key, bytes, 0, bytes.length));
    }
}
