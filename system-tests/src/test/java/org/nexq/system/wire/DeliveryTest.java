package org.nexq.system.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.nexq.client.NexClient;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.model.NexException;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.DiagnosticsCalls;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Relay;
import org.nexq.system.harness.Waiting;

/** Real processes with the default timing and limits. The other tests run while one call sleeps. */
@Execution(ExecutionMode.CONCURRENT)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeliveryTest {
    private static RealServer server;
    private static NexClient sleeper;
    private static CompletableFuture<?> sleep;

    @BeforeAll
    static void start() {
        server = RealServer.builder()
                .plugin("registry", PluginJar.of(Registry.class))
                .start();
        // This client hangs up unless its pings are acknowledged during the call.
        var account = RealServer.account(1);
        sleeper = server.connector().closeAfter(Duration.ofSeconds(9)).login(account.name(), account.password());
        sleep = DiagnosticsCalls.sleep(sleeper, 20_500);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void nobodyIsDroppedOrMisansweredAtTenPercentLoss() throws IOException {
        BadNetworks.callThroughLoss(server, 40, Duration.ofSeconds(5));
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void replyHasALowerSequenceIdThanTheNotificationThatItsHandlerSent() throws IOException {
        V1Format format = new V1Format(server.game().accessKey());
        Map<Integer, Integer> sizeBySequence = new ConcurrentSkipListMap<>();
        Relay.Policy tap = (toClient, datagram, nowMs) -> {
            if (toClient) {
                BadNetworks.dataIn(format, datagram)
                        .forEach(data -> sizeBySequence.put(data.sequence, data.payloadLength));
            }
            return 0;
        };
        var account = RealServer.account(2);
        try (Relay relay = new Relay(server.secureAddress(), tap);
                NexClient client =
                        server.connector().secureAddress(relay.address()).login(account.name(), account.password())) {
            DiagnosticsCalls.notify(client, client.pid(), "hello").join();
            int pushBytes = 13 + client.nextPush(Waiting.PATIENCE).body().length;

            assertThat(sizeBySequence).containsExactly(Map.entry(1, 14), Map.entry(2, pushBytes));
        }
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void messageOverAMebibyteEndsItsConnectionAndIsCounted() {
        try (NexClient client = server.login(3)) {
            byte[] fits = new byte[(1 << 20) - 17];
            assertThat(DiagnosticsCalls.echo(client, fits).join()).isEqualTo(fits);
            assertThatThrownBy(DiagnosticsCalls.echo(client, new byte[fits.length + 1])::join)
                    .hasMessageContaining("the server closed it");
        }
        awaitCount(1, "nexq_connections_closed_total", "reason", "message_too_large");
    }

    @Test
    @Execution(ExecutionMode.SAME_THREAD)
    void listsAndNestingOverTheirLimitsAreRefusedAndCounted() {
        try (NexClient client = server.login(4)) {
            assertThat(count(client, 65_536)).containsExactly(0, 0, 1, 0);
            assertThat(graft(client, 8)).isNotEmpty();
            assertThatThrownBy(() -> count(client, 65_537))
                    .isInstanceOf(NexException.class)
                    .hasMessageContaining("Core::InvalidArgument");
            assertThatThrownBy(() -> graft(client, 33))
                    .isInstanceOf(NexException.class)
                    .hasMessageContaining("Core::InvalidArgument");
        }
        awaitCount(2, "nexq_codec_limit_hits_total");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    @Execution(ExecutionMode.SAME_THREAD)
    void callThatSleepsPastCloseAfterIsAnsweredAndItsConnectionLives() {
        sleep.join();
        assertThat(DiagnosticsCalls.echo(sleeper, new byte[] {7}).join()).containsExactly(7);
        sleeper.close();
    }

    private static byte[] count(NexClient client, int entries) {
        NexWriter list = new NexWriter(client.encoding()).buffer(new byte[entries]);
        return client.call(Registry.PROTOCOL, Registry.COUNT, list.toByteArray());
    }

    private static byte[] graft(NexClient client, int depth) {
        NexWriter out = new NexWriter(client.encoding()).string("root");
        for (int level = 1; level <= depth; level++) {
            out.beginStructure(0).string("branch").u32(level < depth ? 1 : 0);
        }
        for (int level = 1; level <= depth; level++) {
            out.endStructure();
        }
        return client.call(Registry.PROTOCOL, Registry.GRAFT, out.toByteArray());
    }

    private static void awaitCount(int count, String metric, String... labels) {
        Waiting.patiently(metric).until(() -> server.metrics().sum(metric, labels), now -> now == count);
    }
}
