package org.nexq.internal.launcher.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.nexq.internal.prudp.Address;

class GeneratorTest {
    private static final int SIZE = 64;
    private static final Duration STALL = Duration.ofMillis(200);

    private final DatagramSocket server = new DatagramSocket(0, InetAddress.getLoopbackAddress());

    GeneratorTest() throws IOException {}

    @AfterEach
    void closeServer() {
        server.close();
    }

    @Test
    void aStallCountsAgainstTheCallsThatItHeldBack() throws IOException {
        try (Generator generator = generator(1000)) {
            generator.run(STALL);
            for (int call = 0; call < 10; call++) {
                answerOne(generator, BareProtocol.ACK_BYTES);
            }

            // Only the first of the ten waited at the server, but all were due in the first 10 ms.
            assertThat(generator.results().latencyNs.getMinValue())
                    .isGreaterThan(STALL.minusMillis(20).toNanos());
        }
    }

    @Test
    void aWrongReplyIsAProblemAndNoCall() throws IOException {
        try (Generator generator = generator(0)) {
            answerOne(generator, 1);

            assertThat(generator.results().calls()).isZero();
            assertThat(generator.results().problems).isEqualTo(Map.of("wrong reply", 1L));
        }
    }

    @Test
    void aServerWithoutTheDiagnosticsPluginEndsTheRunAtOnce() {
        try (Generator generator = generator(0)) {
            var protocol = new BareProtocol(Address.of(address()), SIZE, generator);
            generator.onWrongReply(new BenchClient(protocol, null), "Core::NotImplemented");

            assertThatThrownBy(() -> generator.run(Duration.ofSeconds(30))).hasMessageContaining("add diagnostics");
        }
    }

    private InetSocketAddress address() {
        return (InetSocketAddress) server.getLocalSocketAddress();
    }

    private Generator generator(int rate) {
        var plan = new Generator.Plan(address(), null, false, null, 1, 1, rate, null);
        var generator = new Generator(plan, listener -> new BareProtocol(Address.of(address()), SIZE, listener));
        generator.connect();
        return generator;
    }

    /** Answers the next request with that many bytes more, and lets the generator take the reply. */
    private void answerOne(Generator generator, int extraBytes) throws IOException {
        generator.run(Duration.ofMillis(20));
        var packet = new DatagramPacket(new byte[1000], 1000);
        server.setSoTimeout(10_000);
        do {
            server.receive(packet);
        } while (packet.getLength() == BareProtocol.ACK_BYTES);
        packet.setLength(packet.getLength() + extraBytes);
        server.send(packet);
        generator.finish();
    }
}
