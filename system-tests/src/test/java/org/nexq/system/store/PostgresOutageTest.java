package org.nexq.system.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.nexq.system.store.Stores.addNote;
import static org.nexq.system.store.Stores.assertUnavailable;
import static org.nexq.system.store.Stores.awaitOutage;
import static org.nexq.system.store.Stores.awaitRecovery;
import static org.nexq.system.store.Stores.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.nexq.client.NexClient;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.Parallel;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Sandbox;
import org.nexq.system.harness.Tools;
import org.nexq.system.harness.Waiting;
import org.nexq.testsupport.TemporaryPostgres;

@Execution(CONCURRENT)
class PostgresOutageTest {
    private static final int READERS = 150;
    private static final String PASSWORD = "k3+Zq/9xA= &%41";

    @Test
    void anOutageIsShownSparesLoginsAndLeavesTheStoreToItsFirstServer() {
        try (TemporaryPostgres postgres = TemporaryPostgres.start()) {
            String url = postgres.newDatabase();
            try (RealServer first =
                            Stores.server(url).allowErrors("ended by signal 9").start();
                    RealServer second =
                            Stores.server(url).allowErrors("in use by").prepare();
                    NexClient player = first.login(0)) {
                String refusal = "in use by the server in " + first.state().root();
                addNote(first, player);
                assertThat(second.nexq("run").exitsWith(1).err()).contains(refusal);

                postgres.stop();
                awaitOutage(first);
                Command check = first.nexq("check");
                assertThat(first.nexq("status", "--json").succeeds().out().replaceAll("\\s", ""))
                        .contains("\"ready\":false", "\"store\":{\"available\":false");
                assertThat(first.nexq("top", "--once").succeeds().out()).contains("NOT READY", "store is unavailable");
                assertThat(check.succeeds().out()).contains("The store cannot be reached");

                long killed = first.workerPids().get(0);
                Processes.kill(killed);
                second.run();
                Waiting.until(
                        "a replacement serves",
                        () -> first.workerPids().stream().anyMatch(pid -> pid != killed));
                first.login(1).close();
                second.login(1).close();
                assertUnavailable(player, Notes.COUNT);
                assertUnavailable(player, Notes.COUNT_AT_START);
                first.nexq("reload").succeeds();
                awaitOutage(first);

                // The second server gets to the database first.
                long paused = first.workerPids().get(0);
                Processes.signal(paused, "STOP");
                postgres.restart();
                second.awaitLog("The store last served");
                Processes.signal(paused, "CONT");

                awaitRecovery(first);
                second.awaitLog("ERROR.*" + refusal);
                awaitOutage(second);
                assertThat(call(player, Notes.COUNT_AT_START)).isOne();
                assertThat(call(player, Notes.COUNT)).isOne();
            }
        }
    }

    @Test
    void throughPgBouncerAPasswordIsTakenAsTypedAndSilenceIsAnOutage() {
        try (TemporaryPostgres postgres = TemporaryPostgres.start();
                Sandbox sandbox = new Sandbox()) {
            postgres.addUser("game", PASSWORD);
            int port = Ports.free();
            String direct = postgres.newDatabase().replaceFirst("\\?.*", "");
            String pooled = direct.replace(":" + postgres.port() + "/", ":" + port + "/");
            Command pooler = startPgBouncer(sandbox, port, postgres.port());
            try (RealServer server = Stores.server(pooled)
                            .env("DB_PASSWORD", PASSWORD)
                            .set("store.user=game")
                            .prepare();
                    RealServer wrong = Stores.server(direct)
                            .set("store.user=game", "store.password=hunter2")
                            .prepare()) {
                server.sandbox()
                        .write("nexq.yaml", "accounts: accounts.yaml\nstore:\n  password: ${DB_PASSWORD:-unset}\n");
                server.run();
                assertThat(server.log()).containsPattern("The store is the PostgreSQL database test.*which is new");
                try (NexClient player = server.login(0)) {
                    addNote(server, player);

                    Processes.signal(pooler.pid(), "STOP");
                    assertThat(wrong.nexq("run").exitsWith(1).err())
                            .contains("password authentication failed")
                            .doesNotContain("hunter2");
                    awaitOutage(server);
                    assertUnavailable(player, Notes.ADD);
                    Processes.signal(pooler.pid(), "CONT");

                    awaitRecovery(server);
                    assertThat(call(player, Notes.COUNT)).isOne();
                }
                assertThat(wrong.nexq("check", "--set", "store.url=" + pooled)
                                .exitsWith(1)
                                .err())
                        .contains("authentication failed");
                assertThat(server.log()).doesNotContain("9xA");
            }
        }
    }

    @Test
    void playersWhoWaitForASilentStoreDoNotHoldUpALogin() {
        try (Sandbox sandbox = new Sandbox();
                TemporaryPostgres postgres = TemporaryPostgres.start()) {
            postgres.addUser("game", PASSWORD);
            int port = Ports.free();
            String url = postgres.newDatabase()
                    .replaceFirst("\\?.*", "")
                    .replace(":" + postgres.port() + "/", ":" + port + "/");
            Command pooler = startPgBouncer(sandbox, port, postgres.port());
            try (RealServer server = Stores.server(url)
                    .accounts(READERS + 1)
                    .set("store.user=game", "store.password='" + PASSWORD + "'")
                    .start()) {
                List<NexClient> readers = Parallel.map(READERS, 2, server::login);
                call(readers.get(0), Notes.COUNT);

                assertThat(Processes.signal(pooler.pid(), "STOP")).isTrue();
                var reads = readers.stream()
                        .map(reader -> reader.callAsync(Notes.PROTOCOL, Notes.COUNT, new byte[0]))
                        .toList();
                server.awaitStatus(
                        "reads wait for a thread",
                        status -> status.front().waiting() > 0
                                && status.workers().get(0).busyThreads() > 0);
                try (NexClient newcomer = server.login(READERS)) {
                    assertThat(newcomer.isOpen()).isTrue();
                    assertThat(server.status().front().waiting())
                            .as("reads that the login has overtaken")
                            .isPositive();
                }
                Processes.signal(pooler.pid(), "CONT");
                Waiting.until("every read has ended", () -> reads.stream().allMatch(CompletableFuture::isDone));
                readers.forEach(NexClient::close);
            }
        }
    }

    private static Command startPgBouncer(Sandbox sandbox, int port, int postgresPort) {
        sandbox.write("users", "\"game\" \"" + PASSWORD + "\"\n");
        sandbox.write("pgbouncer.ini", """
                [databases]
                * = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                pool_mode = session
                auth_type = scram-sha-256
                auth_file = users
                """.formatted(postgresPort, port));
        List<String> line = new ArrayList<>(List.of(Tools.require("pgbouncer").toString(), "pgbouncer.ini"));
        if (System.getProperty("user.name").equals("root")) {
            line.add("--user=nobody");
        }
        Command pooler = sandbox.start(Map.of(), line);
        Waiting.until("PgBouncer is up", () -> pooler.err().contains("process up") || !pooler.isAlive());
        assertThat(pooler.isAlive()).as(pooler.err()).isTrue();
        return pooler;
    }
}
