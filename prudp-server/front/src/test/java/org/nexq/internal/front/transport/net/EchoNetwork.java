package org.nexq.internal.front.transport.net;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.internal.config.Config;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.internal.status.Metric;

/** The real listeners on a thread of their own, with an echo in place of the front. */
final class EchoNetwork implements AutoCloseable, ConnectionListener {
    private static final Set<Integer> GIVEN_PORTS = ConcurrentHashMap.newKeySet();

    static final Duration PATIENCE = Duration.ofSeconds(60);

    final Config config;
    final List<CloseCause> closes = new CopyOnWriteArrayList<>();
    final List<HppExchange> exchanges = new CopyOnWriteArrayList<>();
    volatile InetSocketAddress lastPeer;

    private final StateDirectory directory;
    private final RmcMessage request;
    private final RmcWriter reply;
    private final CompletableFuture<Network> opened = new CompletableFuture<>();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private GameListeners listeners;
    private boolean running = true;

    EchoNetwork(Path directory, String... settings) {
        List<String> all =
                new ArrayList<>(List.of("listen.auth-port=" + freePort(), "listen.secure-port=" + freePort()));
        all.addAll(List.of(settings));
        config = Config.load(null, all);
        this.directory = StateDirectory.create(directory);
        request = new RmcMessage(config.game());
        reply = new RmcWriter(config.game());
        new Thread(this::serve, "echo-network").start();
        try {
            opened.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** Returns a port that is free for both UDP and TCP, and never the same one twice. */
    static int freePort() {
        for (int attempt = 1; ; attempt++) {
            try (var tcp = new ServerSocket(0);
                    var udp = new DatagramSocket(tcp.getLocalPort())) {
                if (GIVEN_PORTS.add(udp.getLocalPort())) {
                    return udp.getLocalPort();
                }
            } catch (IOException e) {
                if (attempt >= 100) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    InetSocketAddress address() {
        return new InetSocketAddress(config.listen().address(), config.listen().authPort());
    }

    Connector connector() {
        return NexClient.to(config.game(), address());
    }

    double metric(String name, String reason) {
        Network network = opened.join();
        return CompletableFuture.supplyAsync(listeners::metrics, network.eventLoop()).join().stream()
                .filter(metric -> metric.name().equals(name))
                .filter(metric -> metric.labels().getOrDefault("reason", "").equals(reason))
                .mapToDouble(Metric::value)
                .findFirst()
                .orElseThrow();
    }

    void awaitMetric(String name, String reason, int value) {
        await().atMost(PATIENCE).pollDelay(Duration.ofMillis(5)).until(() -> metric(name, reason), now -> now == value);
    }

    void awaitFaults(String reason, int count) {
        awaitMetric("nexq_socket_faults_total", reason, count);
    }

    void stopAccepting() {
        Network network = opened.join();
        CompletableFuture.runAsync(network::stopAccepting, network.eventLoop()).join();
    }

    @Override
    public void close() {
        opened.join().eventLoop().execute(() -> running = false);
        ended.join();
    }

    @Override
    public void onConnect(Connection connection) {
        lastPeer = connection.address();
    }

    @Override
    public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
        if (request.parse(bytes, offset, length)) {
            reply.success(
                    request.protocol(),
                    request.method(),
                    request.callId(),
                    bytes,
                    request.bodyOffset(),
                    request.bodyLength());
            connection.send(reply.array(), 0, reply.length(), 0);
        }
    }

    @Override
    public void onDelivery(Connection connection, long token, boolean acknowledged) {}

    @Override
    public void onClose(Connection connection, CloseCause reason) {
        closes.add(reason);
    }

    private void onExchange(HppExchange exchange) {
        exchanges.add(exchange);
        exchange.reply(exchange.request(), 0, exchange.request().length);
    }

    private void serve() {
        try (Network network = new Network(config)) {
            listeners = network.add(config.hosted().get(0), new byte[32], this, new FailureSample(""));
            listeners.bind(directory, new byte[32], this::onExchange);
            network.start();
            opened.complete(network);
            while (running) {
                long nowNs = System.nanoTime();
                network.poll(Math.min(network.nextDeadlineNs(), nowNs + TimeUnit.SECONDS.toNanos(10)) - nowNs);
                network.finishTurn(System.nanoTime());
            }
        } catch (RuntimeException | Error e) {
            opened.completeExceptionally(e);
            ended.completeExceptionally(e);
        }
        ended.complete(null);
    }
}
