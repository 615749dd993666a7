package org.nexq.internal.front.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.config.Config;
import org.nexq.internal.front.transport.net.IoTransport;
import org.nexq.internal.front.transport.net.ListeningSockets;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;

class AdminServerTest {
    private final ListeningSockets listening = new ListeningSockets(IoTransport.fastest());
    private final AtomicReference<CompletableFuture<FrontStatus>> front =
            new AtomicReference<>(completedFuture(Snapshots.overloaded(1)));
    private Config config;
    private AdminServer server;

    @BeforeEach
    void open() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            config = Config.of("listen.admin-port=" + free.getLocalPort());
        }
        server = AdminServer.open(config, listening, front::get, () -> CompletableFuture.completedFuture(List.of()));
        listening.start();
    }

    @AfterEach
    void close() {
        server.close();
    }

    private String ask(String request, String host) throws IOException {
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), config.listen().adminPort().orElseThrow())) {
            socket.getOutputStream().write((request + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "GET /healthz, 200, ok",
        "GET /readyz, 200, ready",
        "GET /metrics, 200, nexq_connections 12.0",
        "GET /dashboard.json?since=x, 200, Game.Sleep",
        "GET /nothing, 404, Try /",
        "POST /metrics, 405, only reads",
        "GET /%zz, 400, not a valid",
        "what, 400, not a valid"
    })
    void answersEachRequest(String request, int status, String text) throws IOException {
        assertThat(ask(request, "localhost:1")).startsWith("HTTP/1.1 " + status).contains(text);
    }

    @Test
    void servesAllThatTheDashboardLoads() throws IOException {
        String page = ask("GET /", "[::1]:1");
        List<String> links = Pattern.compile("(?:src|href)=\"([^\"]+)")
                .matcher(page)
                .results()
                .map(link -> link.group(1))
                .toList();

        assertThat(page).contains("content-security-policy: default-src 'self'");
        assertThat(links).contains("uplot.js");
        for (String link : links) {
            assertThat(ask("HEAD /" + link, "127.0.0.1"))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("\r\n\r\n");
        }
    }

    @Test
    void keepsTheDashboardsDataFromAPageOfAnotherName() throws IOException {
        assertThat(ask("GET /dashboard.json", "rebound.example")).startsWith("HTTP/1.1 403");
        assertThat(ask("GET /metrics", "rebound.example")).startsWith("HTTP/1.1 200");
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, true"})
    void isHealthyButNotReadyWithoutWorkersOrWhileDraining(boolean ready, boolean draining) throws IOException {
        FrontStatus.Front state = new FrontStatus.Front(41, "1.2.3", 1, ready, draining, 0, 0, 0, 0, 0, 0);
        front.set(completedFuture(new FrontStatus(
                state, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null)));

        assertThat(ask("GET /healthz", "localhost")).startsWith("HTTP/1.1 200");
        assertThat(ask("GET /readyz", "localhost")).startsWith("HTTP/1.1 503");
    }

    @Test
    void idleSocketsDoNotShutAHealthCheckOut() throws IOException {
        List<Socket> idle = new ArrayList<>();
        try {
            while (idle.size() < 300) {
                idle.add(new Socket(
                        InetAddress.getLoopbackAddress(),
                        config.listen().adminPort().orElseThrow()));
            }

            assertThat(ask("GET /healthz", "localhost")).startsWith("HTTP/1.1 200");
            // It was closed before that answer, and not by the time limit of all sockets.
            idle.get(0).setSoTimeout(2000);
            assertThat(idle.get(0).getInputStream().read()).isEqualTo(-1);
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    void isUnhealthyWhileTheEventLoopIsStuck() throws IOException {
        CompletableFuture<FrontStatus> stuck = new CompletableFuture<>();
        front.set(stuck);
        assertThat(ask("GET /healthz", "localhost")).startsWith("HTTP/1.1 503");

        stuck.complete(Snapshots.overloaded(2));
        assertThat(ask("GET /healthz", "localhost")).startsWith("HTTP/1.1 200");
    }

    @Test
    void aPortInUseIsNamedWithItsKey() {
        assertThatThrownBy(() -> AdminServer.open(
                        config, listening, front::get, () -> CompletableFuture.completedFuture(List.of())))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll(
                        "listen.admin-port",
                        String.valueOf(config.listen().adminPort().orElseThrow()));
    }
}
