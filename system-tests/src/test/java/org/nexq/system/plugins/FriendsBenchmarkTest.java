package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.client.ClientEngines;
import org.nexq.internal.kerberos.ClientTicket;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.prudp.Credentials;
import org.nexq.internal.prudp.Link;
import org.nexq.internal.prudp.PrudpClient;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Relay;
import org.nexq.system.harness.Waiting;
import org.nexq.testsupport.Latencies;

/** Prints how fast a network's Wii Us come online and hear of each other. One thread plays them all, each on a socket of its own. */
@Tag("long")
class FriendsBenchmarkTest implements ConnectionListener {
    private static final int PLAYERS = Integer.getInteger("players", 10_000);
    private static final int FRIENDS = 100;
    private static final int AT_ONCE = 64;
    private static final int CHANGES = 1000;
    private static final int WII_U = 102;

    private final List<WiiU> consoles = new ArrayList<>();
    private final ByteBuffer incoming = ByteBuffer.allocate(4096);
    private RealServer server;
    private Game game;
    private Selector selector;
    private PrudpClient engine;
    private RmcMessage message;
    private int online;
    private long pushes;

    @Test
    void comingOnlineAndChangingPresence() throws IOException, SQLException {
        server = RealServer.builder()
                .plugins("+friends")
                .set("game.title=friends")
                .accounts(PLAYERS)
                .workers(2)
                .atFullSpeed()
                .start();
        try (RealServer running = server;
                Selector open = Selector.open()) {
            selector = open;
            game = running.game();
            message = new RmcMessage(game);
            engine = ClientEngines.create(game, Duration.ofMinutes(1), this);
            for (int i = 0; i < PLAYERS; i++) {
                consoles.add(new WiiU(i));
            }
            // The players store their Miis, as a network's have done long before.
            comeOnline(false);
            goOffline();
            befriend();

            System.out.printf("Online, from a ticket: %.1f s%n", comeOnline(false));
            changePresence();
            goOffline();
            System.out.printf("Online, each with a first login: %.1f s%n", comeOnline(true));
            goOffline();
            System.out.printf("Online, each with a later login: %.1f s%n", comeOnline(true));
            goOffline();
            listThroughASmallInbox();
        } finally {
            for (WiiU each : consoles) {
                each.channel.close();
            }
        }
    }

    private void befriend() throws SQLException {
        try (java.sql.Connection database = DriverManager.getConnection(
                        "jdbc:sqlite:" + server.state().database());
                PreparedStatement insert = database.prepareStatement("""
        WITH RECURSIVE steps (step) AS (SELECT -? UNION ALL SELECT step + 1 FROM steps WHERE step < ?)
        INSERT INTO friends_entries SELECT pid, console, ? + (pid - ? + step * 37 + 37 * ?) % ?, 0 FROM friends_players, steps WHERE step <> 0
        """)) {
            long first = RealServer.account(0).pid();
            long[] values = {FRIENDS / 2, FRIENDS / 2, first, first, PLAYERS, PLAYERS};
            for (int i = 0; i < values.length; i++) {
                insert.setLong(i + 1, values[i]);
            }
            assertThat(insert.executeUpdate()).isEqualTo(PLAYERS * FRIENDS);
        }
    }

    /** Returns the seconds until the last player has their list. */
    private double comeOnline(boolean withLogin) throws IOException {
        long startNs = System.nanoTime();
        for (WiiU each : consoles) {
            runUntil(() -> each.index - online < AT_ONCE);
            each.start(withLogin);
        }
        runUntil(() -> online == PLAYERS);
        return (System.nanoTime() - startNs) / 1e9;
    }

    private void goOffline() throws IOException {
        for (WiiU each : consoles) {
            runUntil(() -> each.index - (PLAYERS - online) < AT_ONCE);
            each.secure.close(CloseCause.DISCONNECTED);
        }
        runUntil(() -> online == 0);
        server.awaitStatus(
                "the close events",
                status -> status.front().online() == 0 && status.front().waitingEvents() == 0);
    }

    private void changePresence() throws IOException {
        long quietNs = System.nanoTime() + Duration.ofSeconds(2).toNanos();
        runUntil(() -> System.nanoTime() > quietNs);
        Latencies.print(
                "A change, to the last of 100 friends",
                new Random(1)
                        .ints(CHANGES, 0, PLAYERS)
                        .<Runnable>mapToObj(index -> () -> {
                            long wanted = pushes + FRIENDS;
                            consoles.get(index)
                                    .call(
                                            consoles.get(index).secure,
                                            WII_U,
                                            13,
                                            presence(new NexWriter(game.encoding())));
                            runUntil(() -> pushes == wanted);
                        })
                        .toList());
    }

    private void listThroughASmallInbox() throws IOException {
        Inbox inbox = new Inbox();
        try (Relay relay = new Relay(server.secureAddress(), inbox);
                NexClient client = server.connector()
                        .secureAddress(relay.address())
                        .login(
                                RealServer.account(0).name(),
                                RealServer.account(0).password())) {
            byte[] request = everything(0).toByteArray();
            Latencies.print(
                    "A full list, to an inbox of 4",
                    Collections.nCopies(
                            50, () -> assertThat(client.call(WII_U, 1, request)).hasSizeGreaterThan(20_000)));
        }
        System.out.println("  Packets that the inbox dropped: " + inbox.dropped);
    }

    private NexWriter everything(int index) {
        NexWriter out = new NexWriter(game.encoding())
                .u32(0)
                .string("sixteen-letter-%d".formatted(index % 10))
                .string("Ten letters")
                .u8(0)
                .u8(0)
                .buffer(new byte[96])
                .u64(0)
                .u8(2)
                .u8(1)
                .u8(1);
        return presence(out).u64(0);
    }

    private static NexWriter presence(NexWriter out) {
        return out.u32(1)
                .u8(0)
                .u64(1)
                .u16(0)
                .u8(0)
                .string("In a race")
                .u32(0)
                .u8(0)
                .u32(0)
                .u32(0)
                .u32(0)
                .u32(0)
                .buffer(new byte[20])
                .u8(3)
                .u8(3)
                .u8(3);
    }

    private void runUntil(BooleanSupplier done) {
        long endNs = System.nanoTime() + Waiting.PATIENCE.toNanos();
        try {
            while (!done.getAsBoolean()) {
                assertThat(System.nanoTime()).isLessThan(endNs);
                engine.tick(System.nanoTime());
                engine.flush(System.nanoTime());
                selector.select(key -> ((WiiU) key.attachment()).read(), 10);
                engine.flush(System.nanoTime());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void onConnect(Connection connection) {
        WiiU console = (WiiU) connection.link();
        NexWriter out = new NexWriter(game.encoding());
        if (connection.secure()) {
            console.call(
                    connection,
                    11,
                    4,
                    out.u32(1)
                            .string("prudp:/port=1;sid=15")
                            .string("NintendoLoginData")
                            .u32(8)
                            .u32(4)
                            .string("t"));
        } else {
            console.call(connection, 10, 1, out.string(Long.toString(console.pid)));
        }
    }

    @Override
    public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
        WiiU console = (WiiU) connection.link();
        assertThat(message.parse(bytes, offset, length) && message.kind() != RmcMessage.Kind.ERROR)
                .isTrue();
        switch (message.protocol() + ":" + message.method()) {
            case "10:1" -> {
                assertThat(new NexReader(message.body(), game.encoding())
                                .result()
                                .isError())
                        .isFalse();
                console.call(
                        connection,
                        10,
                        3,
                        new NexWriter(game.encoding()).u32(console.pid).u32(game.serverPid()));
            }
            case "10:3" -> {
                connection.close(CloseCause.DISCONNECTED);
                console.start(false);
            }
            case "11:4" -> console.call(connection, WII_U, 1, everything(console.index));
            case "102:1" -> online++;
            default -> pushes += message.protocol() == 100 ? 1 : 0;
        }
    }

    @Override
    public void onDelivery(Connection connection, long token, boolean acknowledged) {}

    @Override
    public void onClose(Connection connection, CloseCause reason) {
        online -= connection.secure() ? 1 : 0;
    }

    /** It makes its own ticket, even after a login, since opening the server's would cost as much as making that did. */
    private final class WiiU implements Link {
        final int index;
        final long pid;
        final DatagramChannel channel;
        Connection secure;

        WiiU(int index) throws IOException {
            this.index = index;
            pid = RealServer.account(index).pid();
            channel = DatagramChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
        }

        void start(boolean withLogin) {
            if (withLogin) {
                engine.connect(this, Address.of(server.authAddress()), 1, null, System.nanoTime());
                return;
            }
            ClientTicket ticket =
                    ClientTicket.issue(game, Keys.serverKey(server.state().serverSecret(null), ""), pid, Instant.now());
            secure = engine.connect(
                    this,
                    Address.of(server.secureAddress()),
                    1,
                    new Credentials(pid, 1, ticket.serverTicket(), ticket.sessionKey()),
                    System.nanoTime());
        }

        void call(Connection connection, int protocol, int method, NexWriter parameters) {
            byte[] body = parameters.toByteArray();
            byte[] request = new RmcWriter(game)
                    .request(protocol, method, 1, body, 0, body.length)
                    .toByteArray();
            assertThat(connection.send(request, 0, request.length, 0)).isTrue();
        }

        void read() {
            try {
                var from = (InetSocketAddress) channel.receive(incoming.clear());
                engine.receive(this, Address.of(from), incoming.array(), 0, incoming.position(), System.nanoTime());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void send(Address to, byte[] bytes, int offset, int length) {
            try {
                channel.send(ByteBuffer.wrap(bytes, offset, length), to.toSocketAddress());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Holds four datagrams, drops any more, and is emptied every 16 ms. */
    private static final class Inbox implements Relay.Policy {
        final AtomicInteger dropped = new AtomicInteger();
        private long emptiedMs;
        private int held;

        @Override
        public long delayMs(boolean toClient, byte[] datagram, long nowMs) {
            if (toClient && nowMs >= emptiedMs) {
                emptiedMs = (nowMs / 16 + 1) * 16;
                held = 0;
            }
            if (toClient && ++held > 4) {
                dropped.incrementAndGet();
                return Relay.LOST;
            }
            return toClient ? emptiedMs - nowMs : 0;
        }
    }
}
