package org.nexq.system.cluster;

import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.nexq.client.NexClient;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.status.FrontStatus;
import org.nexq.model.NexException;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Rows;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;
import org.nexq.testsupport.TemporaryPostgres;

/** Three nodes on loopback with their own PostgreSQL and NATS. The last node reaches PostgreSQL by a cable. */
final class TestCluster implements AutoCloseable {
    final TemporaryPostgres postgres = TemporaryPostgres.start();
    final NatsServer nats = new NatsServer();
    final Cable cable;
    final List<RealServer> nodes = new ArrayList<>();

    private final Sandbox files = new Sandbox();
    private final String url = postgres.newDatabase();
    private final Path secret = files.write("secret", "a secret that all three nodes have in common");
    private final AtomicInteger accounts = new AtomicInteger();

    TestCluster(Consumer<ServerBuilder> adjust) throws IOException {
        int port = URI.create(url.substring("jdbc:".length())).getPort();
        cable = new Cable(port);
        for (String name : List.of("a", "b", "c")) {
            ServerBuilder builder = node(name);
            if (name.equals("b")) {
                builder.set(nats.keySettings());
            } else if (name.equals("c")) {
                builder.set("store.url=" + url.replace(":" + port + "/", ":" + cable.port() + "/"));
            }
            adjust.accept(builder);
            nodes.add(builder.prepare());
        }
    }

    /** Starts the nodes at the same moment, so that they race to join and to migrate. */
    void start() {
        nodes.stream()
                .map(node -> CompletableFuture.runAsync(node::run, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        awaitWhole();
    }

    ServerBuilder node(String name) {
        return RealServer.builder()
                .accounts(100)
                .plugin("ledger", PluginJar.of(LedgerPlugin.class))
                .set("cluster.node=" + name, "cluster.secret-file=" + secret, "cluster.lease=4s", "store.url=" + url)
                .set(nats.settings());
    }

    Path otherSecret() {
        return files.write("other", "a secret that belongs to some other cluster");
    }

    void awaitWhole() {
        for (RealServer node : nodes) {
            node.awaitStatus(
                    "it sees three ready nodes",
                    status -> status.nodes().stream()
                            .map(FrontStatus.Node::state)
                            .toList()
                            .equals(List.of("ready", "ready", "ready")));
        }
    }

    int newAccount() {
        return accounts.getAndIncrement();
    }

    /** Takes a ticket from the next node, and opens this one with it. */
    NexClient loginOn(int node) {
        AccountsFile.Entry account = RealServer.account(newAccount());
        return nodes.get((node + 1) % nodes.size())
                .connector()
                .secureAddress(nodes.get(node).secureAddress())
                .login(account.name(), account.password());
    }

    static long call(NexClient client, int method, long... parameters) {
        ByteBuffer body = ByteBuffer.allocate(parameters.length * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        body.asLongBuffer().put(parameters);
        byte[] reply = client.call(LedgerPlugin.PROTOCOL, method, body.array());
        return reply.length == 0
                ? 0
                : ByteBuffer.wrap(reply).order(ByteOrder.LITTLE_ENDIAN).getLong();
    }

    /** Waits until one player's node knows of another, and returns that one's connection id. */
    static long awaitFound(NexClient asker, NexClient sought) {
        return Waiting.patiently("the directory has the player")
                .ignoreException(NexException.class)
                .until(() -> call(asker, LedgerPlugin.FIND, sought.pid()), id -> id != 0);
    }

    List<String> column(String query) {
        return Rows.firstColumn(url, query);
    }

    @Override
    public void close() throws IOException {
        try (files;
                postgres;
                nats;
                cable;
                RealServer a = nodes.get(0);
                RealServer b = nodes.get(1);
                RealServer c = nodes.get(2)) {
            Stream.of(a, b, c).forEach(node -> node.supervisor().terminate());
        }
    }
}
