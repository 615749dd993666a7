package org.nexq.internal.front;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.kerberos.ClientTicket;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.prudp.Credentials;
import org.nexq.internal.prudp.Limits;
import org.nexq.internal.prudp.Link;
import org.nexq.internal.prudp.PrudpClient;
import org.nexq.internal.prudp.PrudpEngine;
import org.nexq.internal.prudp.PrudpServer;
import org.nexq.internal.prudp.Timing;
import org.nexq.model.Dialect;
import org.nexq.model.Game;

/**
 * Runs the packet code and a handover of the core in memory, so that the JIT has compiled both before players wait for
 * the new front.
 */
final class WarmUp {
    private static final int CONNECTIONS = 200;
    private static final int ROUNDS = 10;
    private static final long ROUND_NS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final byte[] KEY = new byte[16];
    private static final byte[] MESSAGE = new byte[64];

    private record Datagram(Link to, int port, byte[] bytes) {}

    private final Game game;
    private final RandomGenerator random = new Random(0);
    private final Queue<Datagram> datagrams = new ArrayDeque<>();
    private final List<Link> links = new ArrayList<>();
    private final PrudpClient client;
    private PrudpServer server;
    private long nowNs;

    private final Link serverLink = new Link() {
        @Override
        public void send(Address to, byte[] bytes, int offset, int length) {
            datagrams.add(new Datagram(links.get(to.port()), 0, Arrays.copyOfRange(bytes, offset, offset + length)));
        }

        @Override
        public Link.Role role(int virtualPort) {
            return Link.Role.SECURE;
        }
    };

    private WarmUp(Game game) {
        this.game = game;
        client = new PrudpClient(game, Timing.DEFAULT, Limits.DEFAULT, random, new Echo(false));
        server = newServer();
    }

    /** One game of each version of PRUDP will do. */
    static void run(Config config) {
        Set<Dialect.Version> versions = new HashSet<>();
        config.hosted().stream()
                .map(GameConfig::game)
                .filter(game -> versions.add(game.dialect().version()))
                .forEach(game -> new WarmUp(game).run());
    }

    private void run() {
        for (int i = 0; i < CONNECTIONS; i++) {
            int port = i;
            links.add((to, bytes, offset, length) ->
                    datagrams.add(new Datagram(serverLink, port, Arrays.copyOfRange(bytes, offset, offset + length))));
            ClientTicket ticket = ClientTicket.issue(game, KEY, 1000, Instant.now());
            client.connect(
                    links.get(i),
                    new Address(),
                    1,
                    new Credentials(1000, 1, ticket.serverTicket(), ticket.sessionKey()),
                    nowNs);
        }
        for (int round = 0; round < ROUNDS; round++) {
            client.snapshot().forEach(connection -> connection.send(MESSAGE, 0, MESSAGE.length, 0));
            exchange();
            Queue<byte[]> chunks = new ArrayDeque<>();
            server.save(chunks::add, link -> 0);
            server = newServer();
            server.load(chunks::remove, number -> serverLink);
        }
    }

    private void exchange() {
        nowNs += ROUND_NS;
        do {
            for (Datagram next = datagrams.poll(); next != null; next = datagrams.poll()) {
                PrudpEngine receiver = next.to == serverLink ? server : client;
                receiver.receive(next.to, new Address().set(0, 0, next.port), next.bytes, 0, next.bytes.length, nowNs);
            }
            for (PrudpEngine engine : List.of(client, server)) {
                engine.tick(nowNs);
                engine.flush(nowNs);
            }
        } while (!datagrams.isEmpty());
    }

    private PrudpServer newServer() {
        return new PrudpServer(
                game,
                Timing.DEFAULT,
                Limits.DEFAULT,
                KEY,
                () -> Instant.now().getEpochSecond(),
                random,
                new Echo(true));
    }

    private record Echo(boolean answers) implements ConnectionListener {
        @Override
        public void onConnect(Connection connection) {}

        @Override
        public void onMessage(Connection connection, byte[] bytes, int offset, int length) {
            if (answers) {
                connection.send(bytes, offset, length, 0);
            }
        }

        @Override
        public void onClose(Connection connection, CloseCause reason) {}
    }
}
