package org.nexq.internal.front.transport.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import io.netty.channel.ManualIoEventLoop;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.BindException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.client.NexClient;
import org.nexq.client.NexClientException;
import org.nexq.internal.process.Failure;
import org.nexq.internal.prudp.Address;

class UdpListenerTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "true, 127.0.0.1, 127.0.0.1",
        "false, 127.0.0.1, 127.0.0.1",
        "true, ::1, ::1",
        "false, ::1, ::1",
        "true, ::, 127.0.0.1",
        "true, ::, ::1",
        "false, ::, 127.0.0.1"
    })
    void carriesFragmentsAndKnowsThePeer(boolean epoll, String host, String peerHost) throws IOException {
        assumeTrue(!host.contains(":") || hasIpv6(), "this machine has no IPv6");
        byte[] message = new byte[16_000];
        new Random(1).nextBytes(message);
        try (var server = new EchoNetwork(
                        directory,
                        "listen.native-transport=" + epoll,
                        "listen.host='" + host + "'",
                        "demo.accounts=false");
                NexClient client = NexClient.to(
                                server.config.game(),
                                new InetSocketAddress(peerHost, server.address().getPort()))
                        .connect()) {
            assertThat(client.call(96, 1, message)).isEqualTo(message);
            assertThat(server.lastPeer).isEqualTo(client.localAddress());
        }
    }

    /** The client's socket is connected, so it hears nothing from another address. */
    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({"true, 0.0.0.0", "false, 0.0.0.0", "true, ::", "false, ::"})
    void everyPacketLeavesFromTheAddressThatItsClientCalled(boolean epoll, String host) throws IOException {
        assumeTrue(!host.contains(":") || hasIpv6(), "this machine has no IPv6");
        int health = EchoNetwork.freePort();
        try (var server = new EchoNetwork(
                directory,
                "listen.native-transport=" + epoll,
                "listen.host='" + host + "'",
                "listen.health-port=" + health,
                "demo.accounts=false")) {
            int port = server.address().getPort();
            List<NexClient> clients = Stream.of("127.0.0.2", "127.0.0.1", "127.0.0.3")
                    .map(called -> NexClient.to(server.config.game(), new InetSocketAddress(called, port))
                            .connect())
                    .toList();
            clients.stream()
                    .map(client -> client.callAsync(96, 1, new byte[8000]))
                    .toList()
                    .forEach(reply -> assertThat(reply.join()).hasSize(8000));
            clients.forEach(NexClient::close);

            try (var monitor = new DatagramSocket(0, LOOPBACK);
                    var rival = new DatagramSocket(null)) {
                var called = new InetSocketAddress("127.0.0.2", health);
                var datagram = new DatagramPacket(new byte[1], 1, called);
                monitor.setSoTimeout((int) EchoNetwork.PATIENCE.toMillis());
                monitor.send(datagram);
                monitor.receive(datagram);
                assertThat(datagram.getSocketAddress()).isEqualTo(called);

                rival.setReuseAddress(true);
                assertThatThrownBy(() -> rival.bind(called)).isInstanceOf(BindException.class);
            }
        }
    }

    @Test
    void answersMoreClientsAtOnceThanABatchHolds() {
        try (var server = new EchoNetwork(directory)) {
            List<NexClient> clients =
                    Stream.generate(server.connector()::connect).limit(300).toList();
            List<CompletableFuture<byte[]>> replies = IntStream.range(0, clients.size())
                    .mapToObj(i -> clients.get(i).callAsync(96, 1, new byte[i]))
                    .toList();
            for (int i = 0; i < clients.size(); i++) {
                assertThat(replies.get(i).join()).hasSize(i);
            }
            clients.forEach(NexClient::close);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void countsADatagramOverTheLimitAndGoesOn(boolean epoll) throws IOException {
        try (var server = new EchoNetwork(directory, "listen.native-transport=" + epoll);
                var socket = new DatagramSocket()) {
            for (int size : new int[] {0, UdpSocket.MAX_DATAGRAM_BYTES, UdpSocket.MAX_DATAGRAM_BYTES + 1, 9000}) {
                socket.send(new DatagramPacket(new byte[size], size, server.address()));
            }
            try (NexClient client = server.connector().connect()) {
                assertThat(client.call(96, 1, new byte[] {7})).containsExactly(7);
            }
            assertThat(server.metric("nexq_socket_faults_total", "datagram_too_large"))
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void namesAPortThatIsTakenAndFreesTheOthers(boolean epoll) throws IOException {
        int auth = EchoNetwork.freePort();
        try (var taken = new DatagramSocket(0, LOOPBACK)) {
            assertThatThrownBy(() -> new EchoNetwork(
                            directory,
                            "listen.native-transport=" + epoll,
                            "listen.auth-port=" + auth,
                            "listen.secure-port=" + taken.getLocalPort()))
                    .isInstanceOf(Failure.class)
                    .hasMessage(
                            "Cannot listen on UDP port %d of 127.0.0.1 (listen.secure-port): Address already in use.",
                            taken.getLocalPort());
        }
        new EchoNetwork(directory, "listen.auth-port=" + auth).close();
    }

    @Test
    void keepsItsClientsButTakesNoMoreOnceItStopsAccepting() {
        try (var server = new EchoNetwork(directory);
                NexClient client = server.connector().connect()) {
            server.stopAccepting();
            assertThatThrownBy(server.connector().timeout(Duration.ofMillis(200))::connect)
                    .isInstanceOf(NexClientException.class);
            assertThat(client.call(96, 1, new byte[] {7})).containsExactly(7);
            assertThat(server.metric("nexq_packets_dropped_total", "not_accepting"))
                    .isPositive();
        }
    }

    @Test
    void theHealthPortEchoesSmallDatagramsOnly() throws IOException {
        var health = new InetSocketAddress(LOOPBACK, EchoNetwork.freePort());
        try (var server = new EchoNetwork(directory, "listen.health-port=" + health.getPort());
                var socket = new DatagramSocket()) {
            socket.setSoTimeout((int) EchoNetwork.PATIENCE.toMillis());
            socket.send(new DatagramPacket(new byte[HealthEcho.MAX_BYTES + 1], HealthEcho.MAX_BYTES + 1, health));
            socket.send(new DatagramPacket(new byte[] {1, 2, 3}, 3, health));
            var reply = new DatagramPacket(new byte[1024], 1024);
            socket.receive(reply);
            assertThat(Arrays.copyOf(reply.getData(), reply.getLength())).containsExactly(1, 2, 3);
            server.awaitFaults("health_check_ignored", 1);
        }
    }

    @Test
    void theHealthEchoAnswersABoundedNumberEachSecond() throws IOException {
        var faults = new SocketFaults(new FailureSample(""));
        try (var loop = new Loop(IoTransport.NIO, 1 << 20, faults)) {
            var echo = new HealthEcho(loop.socket, faults);
            for (int i = 0; i < HealthEcho.MAX_PER_SECOND + 5; i++) {
                echo.onDatagram(loop.self, new byte[1], 1, i);
            }
            echo.onDatagram(loop.self, new byte[1], 1, TimeUnit.SECONDS.toNanos(1));
            loop.awaitReceived(HealthEcho.MAX_PER_SECOND + 1);
            assertThat(faults.get(SocketFault.HEALTH_CHECK_IGNORED)).isEqualTo(5);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aDestinationThatTheKernelRefusesCostsTheRestOfTheBatchNothing() throws IOException {
        var faults = new SocketFaults(new FailureSample(""));
        try (var loop = new Loop(IoTransport.fastest(), 1 << 20, faults)) {
            loop.socket.send(loop.self, new byte[1], 0, 1);
            loop.socket.send(Address.of(new InetSocketAddress(LOOPBACK, 0)), new byte[1], 0, 1);
            loop.socket.send(loop.self, new byte[1], 0, 1);
            loop.awaitReceived(2);
            assertThat(faults.get(SocketFault.DATAGRAM_NOT_SENT)).isEqualTo(1);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void reportsWhatAFullReceiveBufferLost() throws IOException {
        try (var loop = new Loop(IoTransport.fastest(), 16 << 10, new SocketFaults(new FailureSample("")))) {
            for (int i = 0; i < 500; i++) {
                loop.socket.send(loop.self, new byte[1000], 0, 1000);
            }
            loop.socket.flush();
            assertThat(loop.socket.kernelDrops()).isBetween(400L, 499L);
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void linuxSendsAndReceivesWithoutAnObjectPerDatagram() throws IOException {
        assertThat(IoTransport.fastest()).isEqualTo(IoTransport.EPOLL);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] datagram = new byte[100];
        try (var loop = new Loop(IoTransport.EPOLL, 1 << 20, new SocketFaults(new FailureSample("")))) {
            long before = 0;
            for (int round = -10; round < 200; round++) {
                before = round == 0 ? threads.getCurrentThreadAllocatedBytes() : before;
                for (int i = 0; i < 100; i++) {
                    loop.socket.send(loop.self, datagram, 0, datagram.length);
                }
                loop.awaitReceived(loop.received + 100);
            }
            assertThat((threads.getCurrentThreadAllocatedBytes() - before) / 20_000)
                    .isLessThan(8);
        }
    }

    private static boolean hasIpv6() throws IOException {
        return System.getenv("CI") != null || NetworkInterface.getByInetAddress(InetAddress.getByName("::1")) != null;
    }

    /** One socket that sends to itself, on the test's own thread. */
    private static final class Loop implements AutoCloseable {
        final ManualIoEventLoop events;
        final UdpSocket socket;
        final Address self;
        int received;

        Loop(IoTransport transport, int bufferBytes, SocketFaults faults) throws IOException {
            events = new ManualIoEventLoop(Thread.currentThread(), transport.ioHandlers());
            socket = transport.bindUdp(events, new InetSocketAddress(LOOPBACK, 0), bufferBytes, faults);
            self = Address.of(socket.localAddress());
            socket.start((from, bytes, length, nowNs) -> received++);
        }

        void awaitReceived(int count) {
            socket.flush();
            while (received < count) {
                if (events.run(EchoNetwork.PATIENCE.toNanos()) == 0) {
                    throw new AssertionError(received + " of " + count + " datagrams came");
                }
            }
        }

        @Override
        public void close() {
            socket.close();
            events.shutdownGracefully(0, 0, TimeUnit.SECONDS);
            while (!events.isTerminated()) {
                events.runNow();
            }
        }
    }
}
