package org.nexq.system.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import org.nexq.client.ClientInternals;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.internal.prudp.packet.Packet;
import org.nexq.internal.prudp.packet.V1Format;
import org.nexq.system.harness.DiagnosticsCalls;
import org.nexq.system.harness.Parallel;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Relay;
import org.nexq.system.harness.Waiting;

/** Clients behind a {@link Relay}, for a server with the default timing. */
final class BadNetworks {
    private static final int FRAGMENTS = 24;

    /** The reply to a Fill of this size is 24 full fragments. */
    private static final int FILL_BYTES = FRAGMENTS * 1300 - 18;

    private BadNetworks() {}

    /** Logs in, calls and disconnects with 10% loss each way and a 100 ms round trip. */
    static void callThroughLoss(RealServer server, int clients, Duration time) throws IOException {
        Loss loss = new Loss();
        double resentBefore = server.metrics().sum("nexq_packets_resent_total");
        List<Integer> calls;
        try (Relay auth = new Relay(server.authAddress(), loss);
                Relay secure = new Relay(server.secureAddress(), loss)) {
            Connector connector = NexClient.to(server.game(), auth.address())
                    .secureAddress(secure.address())
                    .timeout(Waiting.PATIENCE);
            var account = RealServer.account(0);
            List<NexClient> all =
                    Parallel.map(clients, clients, i -> connector.login(account.name(), account.password()));
            long endNs = System.nanoTime() + time.toNanos();
            calls = Parallel.map(clients, clients, i -> echoUntil(all.get(i), new Random(i), endNs));
        }
        double resent = server.metrics().sum("nexq_packets_resent_total") - resentBefore;

        System.out.printf(
                "%d clients, %d s: %d calls, %.0f resends by the server, lost %.1f%% up and %.1f%% down%n",
                clients,
                time.toSeconds(),
                calls.stream().mapToInt(Integer::intValue).sum(),
                resent,
                100 * loss.share(Loss.UP),
                100 * loss.share(Loss.DOWN));
        assertThat(List.of(loss.share(Loss.UP), loss.share(Loss.DOWN))).allMatch(share -> share > 0.05 && share < 0.15);
        assertThat(resent).isPositive();
    }

    /** Fetches 24 fragments through a small inbox, and returns whether none overflowed it or came twice. */
    static boolean fitsASmallInbox(RealServer server) throws IOException {
        Inbox inbox = new Inbox(new V1Format(server.game().accessKey()));
        try (Relay relay = new Relay(server.authAddress(), inbox);
                NexClient client = NexClient.to(server.game(), relay.address()).connect()) {
            assertThat(DiagnosticsCalls.fill(client, FILL_BYTES).join()).hasSize(FILL_BYTES);
        }
        assertThat(inbox.sequences).hasSize(FRAGMENTS);
        return inbox.arrivals == FRAGMENTS;
    }

    /** The DATA packets of a v1 datagram, without the acks. */
    static List<Packet> dataIn(V1Format format, byte[] datagram) {
        List<Packet> data = new ArrayList<>();
        for (int at = 0; at < datagram.length; ) {
            Packet packet = new Packet();
            at = format.decode(datagram, at, datagram.length, packet);
            assertThat(at).isPositive();
            if (packet.type == Packet.DATA && !packet.has(Packet.ACK)) {
                data.add(packet);
            }
        }
        return data;
    }

    private static int echoUntil(NexClient client, Random random, long endNs) {
        try (client) {
            int calls = 0;
            do {
                byte[] data = new byte[random.nextInt(4) == 0 ? random.nextInt(6000) : 64];
                random.nextBytes(data);
                assertThat(DiagnosticsCalls.echo(client, data).join()).isEqualTo(data);
                calls++;
            } while (System.nanoTime() < endNs);
            assertThat(client.isOpen()).isTrue();
            assertThat(ClientInternals.strayReplies(client))
                    .as("second answers")
                    .isZero();
            return calls;
        }
    }

    private static final class Loss implements Relay.Policy {
        static final int UP = 0;
        static final int DOWN = 1;

        private final Random random = new Random(1);
        private final AtomicLongArray seen = new AtomicLongArray(2);
        private final AtomicLongArray lost = new AtomicLongArray(2);

        @Override
        public long delayMs(boolean toClient, byte[] datagram, long nowMs) {
            int way = toClient ? DOWN : UP;
            seen.incrementAndGet(way);
            if (random.nextInt(10) > 0) {
                return 50;
            }
            lost.incrementAndGet(way);
            return Relay.LOST;
        }

        double share(int way) {
            return (double) lost.get(way) / seen.get(way);
        }
    }

    /** Holds four DATA packets, drops any more, and is emptied every 16 ms. */
    private static final class Inbox implements Relay.Policy {
        private final V1Format format;
        private final Set<Integer> sequences = new HashSet<>();
        private int arrivals;
        private long emptiedMs;
        private int held;

        Inbox(V1Format format) {
            this.format = format;
        }

        @Override
        public long delayMs(boolean toClient, byte[] datagram, long nowMs) {
            if (!toClient) {
                return 0;
            }
            if (nowMs >= emptiedMs) {
                emptiedMs = (nowMs / 16 + 1) * 16;
                held = 0;
            }
            for (Packet packet : dataIn(format, datagram)) {
                sequences.add(packet.sequence);
                arrivals++;
                held++;
            }
            return held > 4 ? Relay.LOST : emptiedMs - nowMs;
        }
    }
}
