package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import org.nexq.internal.kerberos.ClientTicket;
import org.nexq.model.Game;

/**
 * Joins the real client and server over a bad network. First come faults, then the network heals and everything must
 * arrive, then the connections end under faults again, each in its own way, and nothing may remain.
 */
final class Simulation {
    private static final long SECOND = 1000 * ServerRig.MS;
    private static final long FAULTS_NS = 10 * SECOND;
    private static final Instant WALL_CLOCK = Instant.parse("2024-02-29T12:00:00Z");

    private final Random random;
    private final Game game;
    private final VirtualNetwork network;
    private final Talker.Listener listener;
    private PrudpServer server;
    private int largest = 10_000;
    private final PrudpClient client;
    /** Each client's end, then the server's end of the same connection. */
    private final List<Talker> talkers = new ArrayList<>();

    private final Map<Link, Talker> talkerByLink = new HashMap<>();
    /** How far both ends move their counters after the handshake, to cross the wrap without 65,000 packets first. */
    private final int jump;

    Simulation(long seed) {
        random = new Random(seed * 0x9E37_79B9_7F4A_7C15L);
        TestDialect variant = TestDialect.values()[Math.floorMod(seed, TestDialect.values().length)];
        game = random.nextInt(5) == 0 ? variant.with(d -> d.fragmentSize(32)) : variant.game;
        jump = random.nextBoolean() ? 0 : 65_533 - random.nextInt(20);
        network = new VirtualNetwork(random, variant == TestDialect.LITE);
        listener = new Talker.Listener(talkerByLink) {
            @Override
            public void onConnect(Connection connection) {
                Talker talker = talkerByLink.get(connection.link());
                assertThat(talker.connection).as("an earlier connect").isNull();
                talker.connection = connection;

                jump(connection);
            }
        };
        server = newServer(random);
        client = new PrudpClient(game, Timing.DEFAULT, Limits.DEFAULT, random, listener);
        network.add(server);
        network.add(client);
    }

    /** Keeps messages to a few fragments, since a handover at every step copies all that is queued each time. */
    Simulation withShortMessages() {
        largest = 3 * game.dialect().fragmentSize().orElse(1300);
        return this;
    }

    /** Has a new server take the place of the last after every step. */
    Simulation handingOver() {
        network.afterStep = this::handOver;
        return this;
    }

    /** Returns how often each thing of interest happened. */
    Map<String, Long> run() {
        IntStream.rangeClosed(1, 1 + random.nextInt(3)).forEach(this::connect);
        network.faulty = true;
        network.after(random.nextLong(FAULTS_NS), () -> network.outage(random.nextLong(4 * SECOND)));
        network.after(FAULTS_NS, () -> network.faulty = false);
        for (Talker talker : talkers) {
            IntStream.range(0, 25).forEach(i -> network.after(random.nextLong(FAULTS_NS), talker::talk));
        }
        network.runUntil("the faults end", 11, () -> !network.faulty);
        network.runUntil(
                "all is delivered",
                300,
                () -> talkers.stream()
                        .allMatch(t -> t.connection != null && t.connection.unacknowledged() == 0 && t.allDelivered()));

        long idleUntilNs = network.nowNs + 25 * SECOND;
        network.runUntil("pings keep idle connections alive", 60, () -> network.nowNs > idleUntilNs);
        assertThat(talkers).allMatch(talker -> talker.connection.isOpen(), "still open");

        network.faulty = true;
        for (int i = 0; i < talkers.size(); i += 2) {
            end(talkers.get(i));
        }
        network.runUntil("all has ended", 30, network::isQuiet);
        assertThat(talkers).allMatch(talker -> talker.closed != null, "closed");
        ServerRig.assertEmpty(server);
        ServerRig.assertEmpty(client);
        return tally();
    }

    private PrudpServer newServer(Random secrets) {
        return new PrudpServer(
                game,
                Timing.DEFAULT,
                Limits.DEFAULT,
                ServerRig.SERVER_KEY,
                WALL_CLOCK::getEpochSecond,
                secrets,
                listener);
    }

    private void handOver() {
        List<VirtualNetwork.Socket> links = network.sockets();
        Queue<byte[]> chunks = new ArrayDeque<>();
        List<Connection> saved = server.save(chunks::add, links::indexOf);
        PrudpServer next = newServer(new Random());
        List<Connection> loaded = next.load(chunks::remove, links::get);
        assertThat(StateDump.of(next, loaded)).isEqualTo(StateDump.of(server, saved));

        loaded.forEach(connection -> talkerByLink.get(connection.link()).connection = connection);
        next.counters().packetsOut = server.counters().packetsOut;
        next.counters().resends = server.counters().resends;
        network.replace(server, next);
        server = next;
    }

    private void connect(int port) {
        VirtualNetwork.Socket socket = network.path(client, server, port);
        Talker near = new Talker(random, largest);
        near.partner = new Talker(random, largest);
        near.partner.partner = near;
        talkers.addAll(List.of(near, near.partner));
        talkerByLink.put(socket, near);
        talkerByLink.put(socket.other, near.partner);

        ClientTicket ticket = ClientTicket.issue(game, ServerRig.SERVER_KEY, 1000, WALL_CLOCK);
        Credentials credentials =
                random.nextInt(4) == 0 ? null : new Credentials(1000, 1, ticket.serverTicket(), ticket.sessionKey());
        client.connect(socket, socket.other.address, credentials == null ? 1 : 2, credentials, network.nowNs);
    }

    private void end(Talker near) {
        for (int i = 0; i < 3; i++) {
            near.talk();
            near.partner.talk();
        }
        VirtualNetwork.Socket socket = (VirtualNetwork.Socket) near.connection.link();
        Runnable ending = switch (random.nextInt(5)) {
            case 0 -> () -> near.connection.close(CloseCause.SHUTDOWN);
            case 1 -> () -> near.partner.connection.close(CloseCause.KICKED);
            case 2 -> () -> near.connection.abort(CloseCause.SHUTDOWN);
            case 3 -> () -> server.linkClosed(socket.other);
            default -> () -> socket.unplugged = true;
        };
        network.after(random.nextLong(200 * ServerRig.MS), ending);
    }

    private Map<String, Long> tally() {
        Map<String, Long> tally = new HashMap<>();
        tally.put("packets", server.counters().packetsOut + client.counters().packetsOut);
        tally.put("traffic", Math.abs(network.traffic % 1_000_003) + 1);
        tally.put("lost", (long) network.lost);
        tally.put("lost in outages", (long) network.lostInOutages);
        tally.put("doubled", (long) network.doubled);
        tally.put("overtaken", (long) network.overtaken);
        tally.put("resends", server.counters().resends + client.counters().resends);
        for (Talker talker : talkers) {
            tally.merge("reliable messages", (long) talker.reliableHeard, Long::sum);
            tally.merge("tracked, lost", (long) talker.trackedLost, Long::sum);
            tally.merge("tracked, acknowledged", (long) talker.trackedAcknowledged, Long::sum);
            tally.merge("wraps", lastIds(talker.connection)[0] < jump ? 1L : 0L, Long::sum);
            tally.merge("closed " + talker.closed, 1L, Long::sum);
        }
        return tally;
    }

    private void jump(Connection connection) {
        lastIds(connection)[0] += (char) jump;
        Substream incoming = ((Substream[]) field(field(connection, "receiver"), "substreams"))[0];
        for (int i = 0; i < jump; i++) {
            incoming.advance();
        }
    }

    private static char[] lastIds(Connection connection) {
        return (char[]) field(field(connection, "sender"), "lastReliableIds");
    }

    private static Object field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field.get(owner);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
