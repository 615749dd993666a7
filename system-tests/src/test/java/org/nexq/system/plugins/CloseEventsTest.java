package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;
import static org.junit.jupiter.api.parallel.ExecutionMode.SAME_THREAD;
import static org.nexq.system.plugins.LobbyClient.call;
import static org.nexq.system.plugins.LobbyClient.find;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.parallel.Execution;
import org.nexq.client.NexClient;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Rows;
import org.nexq.system.harness.Waiting;
import org.nexq.system.plugins.Consoles.Console;
import org.nexq.testsupport.TemporaryPostgres;

/** Every way in which a connection ends, on one worker and PostgreSQL. */
@Execution(CONCURRENT)
class CloseEventsTest {
    private static TemporaryPostgres postgres;
    private static String database;
    private static RealServer server;

    @BeforeAll
    static void start() {
        postgres = TemporaryPostgres.start();
        database = postgres.newDatabase();
        server = LobbyClient.server()
                .set("store.url=" + database, "prudp.ping-after=1s", "prudp.close-after=7s")
                .start();
    }

    @AfterAll
    static void stop() {
        try {
            if (server != null) {
                server.close();
            }
        } finally {
            if (postgres != null) {
                postgres.close();
            }
        }
    }

    @Nested
    @Execution(SAME_THREAD)
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class OneAtATime {
        @Test
        void afterADisconnect() {
            NexClient ann = server.login(0);
            long connection = seated(ann);

            ann.close();

            assertClosed(connection, "DISCONNECTED");
        }

        @Test
        void afterAKick() {
            try (NexClient ann = server.login(1)) {
                long connection = seated(ann);

                call(ann, LobbyPlugin.KICK, connection);

                assertClosed(connection, "KICKED");
                Waiting.untilDisconnected(ann);
            }
        }

        @Test
        void afterATimeoutWhichLeavesThePlayersNewConnectionAlone() {
            NexClient old = server.login(2);
            long lost = seated(old);
            try (NexClient back = server.login(2)) {
                long kept = seated(back);

                old.abandon();

                assertClosed(lost, "TIMED_OUT");
                assertThat(seated(back)).isEqualTo(kept).isNotEqualTo(lost);
                call(back, LobbyPlugin.TELL, back.pid());
                assertThat(LobbyClient.nextNews(back)).isIn(server.workerPids());
            }
        }

        @Test
        void afterAReplacementWhichLeavesTheNewConnectionAlone() throws IOException {
            try (Consoles consoles = new Consoles(server);
                    NexClient watcher = server.login(3)) {
                seated(watcher);
                Console old = consoles.connect(777);
                long replaced = find(watcher, 777);

                old.losePower();
                Console back = consoles.connect(777, old.address);

                back.answerUntil(() -> !reasons(replaced).isEmpty());
                assertClosed(replaced, "REPLACED");
                long kept = find(watcher, 777);
                back.answerUntil(() -> isSeated(kept));
                call(watcher, LobbyPlugin.TELL, 777);
                back.answerUntil(() -> !back.news.isEmpty());
                assertThat(reasons(kept)).isEmpty();
            }
        }

        @Test
        void afterAWorkerKillWhetherTheEventHadStartedOrNot() {
            NexClient ann = server.login(4);
            NexClient bob = server.login(5);
            long started = seated(ann);
            long unstarted = seated(bob);
            long worker = server.workerPids().get(0);
            server.allowErrors("(?i)worker " + worker);
            call(ann, LobbyPlugin.STALL_ON_CLOSE, 0);
            ann.close();
            server.awaitLog("Stalling");

            assertThat(Processes.kill(worker)).isTrue();
            Processes.awaitGone(worker);
            bob.close();

            assertClosed(started, "DISCONNECTED");
            assertClosed(unstarted, "DISCONNECTED");
        }

        @Test
        void afterADatabaseOutageThatOutlastsThreeAttempts() {
            NexClient leaver = server.login(6);
            long connection = seated(leaver);
            try (NexClient ann = server.login(7)) {
                seated(ann);
                postgres.stop();
                try {
                    leaver.close();
                    for (int i = 0; i < 3; i++) {
                        assertThatThrownBy(() -> call(ann, LobbyPlugin.WRITE, 1))
                                .hasMessageContaining("RendezVous::DatabaseTemporarilyUnavailable");
                    }
                    assertThat(find(ann, ann.pid()))
                            .as("a call that needs no store")
                            .isPositive();
                    Waiting.until(
                            "the event has failed three times",
                            () -> server.log()
                                            .lines()
                                            .filter(line ->
                                                    line.contains("onClose failed") && line.contains("" + leaver.pid()))
                                            .count()
                                    >= 3);
                } finally {
                    postgres.restart();
                }

                assertClosed(connection, "DISCONNECTED");
                call(ann, LobbyPlugin.WRITE, 1);
                assertThat(server.metrics().sum("nexq_abandoned_events_total")).isZero();
            }
        }

        @Test
        @Order(Order.DEFAULT + 1)
        void aKillOfEveryProcessKeepsConfirmedWritesAndTheRestartClearsTheSeats() {
            NexClient ann = server.login(8);
            long connection = seated(ann);

            List<String> confirmed = LobbyClient.killAmidWrites(server, ann);
            postgres.restart();
            assertThat(isSeated(connection)).isTrue();
            server.run();

            assertThat(Rows.firstColumn(database, "SELECT number FROM numbers")).containsAll(confirmed);
            Waiting.until("the plugin has been told of the restart", () -> !isSeated(connection));
            assertThat(reasons(connection)).isEmpty();
        }
    }

    /** A connection's first call comes after its connect event. */
    private static long seated(NexClient client) {
        long connection = find(client, client.pid());
        assertThat(isSeated(connection)).isTrue();
        return connection;
    }

    private static boolean isSeated(long connection) {
        return !Rows.firstColumn(database, "SELECT pid FROM seats WHERE connection_id = " + connection)
                .isEmpty();
    }

    private static List<String> reasons(long connection) {
        return Rows.firstColumn(database, "SELECT reason FROM closes WHERE connection_id = " + connection);
    }

    private static void assertClosed(long connection, String reason) {
        Waiting.until("the close event has run", () -> !reasons(connection).isEmpty());
        assertThat(reasons(connection)).containsExactly(reason);
        assertThat(isSeated(connection)).isFalse();
    }
}
