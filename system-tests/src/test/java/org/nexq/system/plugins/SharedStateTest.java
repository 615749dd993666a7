package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.system.plugins.LobbyClient.call;
import static org.nexq.system.plugins.LobbyClient.nextNews;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.nexq.client.ClientInternals;
import org.nexq.client.NexClient;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Rows;
import org.nexq.system.harness.Waiting;
import org.nexq.system.plugins.Consoles.Console;

/** One plugin on four workers and SQLite. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SharedStateTest {
    private static final int WORKERS = 4;
    private static final int SUBSCRIBERS = 5000;
    private static final String LIBRARY_CLASS = "com.zaxxer.hikari.HikariConfig";

    @AutoClose
    private static RealServer server;

    @BeforeAll
    static void start() throws IOException {
        server = LobbyClient.server()
                .workers(WORKERS)
                .set("prudp.ping-after=10m", "prudp.close-after=20m", "settings.lobby.ticking=true")
                .allowErrors("Lobby.WriteAndThrow failed")
                .prepare();
        bundleAnotherVersionOfOurPool();
        server.run();
    }

    @Test
    void aPushAndADirectoryWriteReachAPlayerWhomAnotherWorkerServes() {
        try (NexClient ann = server.login(0);
                NexClient bob = server.login(1)) {
            CompletableFuture<byte[]> held = LobbyClient.start(bob, LobbyPlugin.HOLD, 0);
            long bobsWorker = nextNews(bob);

            call(ann, LobbyPlugin.TELL, bob.pid());

            assertThat(server.workerPids()).hasSize(WORKERS).contains(bobsWorker);
            assertThat(nextNews(bob)).isIn(server.workerPids()).isNotEqualTo(bobsWorker);
            assertThat(held).succeedsWithin(Waiting.PATIENCE);
        }
    }

    @Test
    void aHandlerThatFailsLeavesNoRowDirectoryWriteOrPush() {
        try (NexClient ann = server.login(2)) {
            call(ann, LobbyPlugin.WRITE, 1);
            assertThatThrownBy(() -> call(ann, LobbyPlugin.WRITE_AND_THROW, 2)).hasMessageContaining("Core::Exception");
            assertThat(call(ann, LobbyPlugin.LAST_WRITTEN, 0).u64()).isOne();
            call(ann, LobbyPlugin.WRITE, 3);

            assertThat(List.of(nextNews(ann), nextNews(ann))).containsExactly(1L, 3L);
            assertThat(numbers()).containsExactly("1", "3");
            assertThat(server.awaitLog("WriteAndThrow failed")).contains(Long.toString(ann.pid()));
        }
    }

    @Test
    void aOneWayMethodPushesInAllThreeClassesAndHearsTheVerdict() {
        try (NexClient ann = server.login(3)) {
            ann.send(
                    LobbyPlugin.PROTOCOL,
                    LobbyPlugin.TELL_EVERY_WAY,
                    new NexWriter(ann.encoding()).u64(ann.pid()).toByteArray());

            assertThat(Stream.generate(() -> nextNews(ann)).limit(4)).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
            assertThat(LobbyClient.find(ann, ann.pid())).isPositive();
            assertThat(ClientInternals.strayReplies(ann)).isZero();
        }
    }

    @Test
    void aJobRunsOnceInAPeriodAndNotOnceForEachWorker() {
        try (NexClient ann = server.login(4)) {
            long startNs = System.nanoTime();
            long before = call(ann, LobbyPlugin.TICKS, 0).u64();
            long after = Waiting.patiently("the job has run")
                    .until(() -> call(ann, LobbyPlugin.TICKS, 0).u64(), ticks -> ticks >= before + 8);

            long periods = Duration.ofNanos(System.nanoTime() - startNs).dividedBy(LobbyPlugin.TICK);
            assertThat(after - before).isLessThanOrEqualTo(periods + 2);
        }
    }

    @Test
    void aPluginSeesItsOwnVersionOfALibraryAndNoneOfOurs() {
        try (NexClient ann = server.login(5)) {
            assertThat(instantiate(ann, LIBRARY_CLASS)).isEqualTo("the plugin's own");
            assertThat(instantiate(ann, "com.fasterxml.jackson.databind.ObjectMapper"))
                    .isEqualTo("not found");
            assertThat(instantiate(ann, "org.nexq.internal.engine.setup.ListedAccounts"))
                    .isEqualTo("not found");
            assertThat(call(ann, LobbyPlugin.TICKS, 0).u64())
                    .as("the store, on our version")
                    .isNotNegative();
        }
    }

    @Test
    void checkRefusesABadSettingOfThePlugin() {
        assertThat(server.nexq("check", "--set", "settings.lobby.tickling=true")
                        .exitsWith(2)
                        .err())
                .contains("settings.lobby.tickling", "ticking");
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void aTopicWithThousandsOfSubscribersCostsOneLaneMessage() throws IOException {
        try (Consoles consoles = new Consoles(server);
                NexClient ann = server.login(6)) {
            List<Console> crowd = new ArrayList<>();
            while (crowd.size() < SUBSCRIBERS) {
                crowd.add(consoles.connect(Consoles.CROWD + crowd.size()));
            }
            server.awaitStatus(
                    "all have subscribed",
                    status -> status.front().waitingEvents() == 0
                            && status.workers().stream().allMatch(worker -> worker.inFlight() == 0));

            long startNs = System.nanoTime();
            long before = messagesFromWorkers();
            call(ann, LobbyPlugin.BROADCAST, 42);
            for (Console console : crowd) {
                console.answerUntil(() -> !console.news.isEmpty());
            }
            long messages = messagesFromWorkers() - before;

            // The lanes also carry the job's results, and each worker's figures once a second.
            Duration time = Duration.ofNanos(System.nanoTime() - startNs);
            long others = time.dividedBy(LobbyPlugin.TICK) + 2 + WORKERS * (time.toSeconds() + 2);
            assertThat(messages).isBetween(1L, 1 + others);
            assertThat(crowd).allMatch(console -> console.news.equals(List.of(42L)));
            assertThat(ann.drainPushes()).isEmpty();
        }
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void aCallAnsweredWithSuccessSurvivesAKillOfEveryProcess() {
        List<String> confirmed = LobbyClient.killAmidWrites(server, server.login(7));

        assertThat(numbers()).containsAll(confirmed);
    }

    private static List<String> numbers() {
        return Rows.firstColumn(
                "jdbc:sqlite:" + server.state().database(), "SELECT number FROM numbers ORDER BY number");
    }

    private static long messagesFromWorkers() {
        return (long) server.metrics().sum("nexq_lane_messages_total", "queue", "return");
    }

    private static String instantiate(NexClient client, String className) {
        byte[] request = new NexWriter(client.encoding()).string(className).toByteArray();
        return new NexReader(client.call(LobbyPlugin.PROTOCOL, LobbyPlugin.INSTANTIATE, request), client.encoding())
                .string();
    }

    private static void bundleAnotherVersionOfOurPool() throws IOException {
        Path source = server.sandbox().write("library/HikariConfig.java", """
                package com.zaxxer.hikari;
                public class HikariConfig { public String toString() { return "the plugin's own"; } }
                """);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        try (FileSystem jar = FileSystems.newFileSystem(server.directory().resolve("plugins/lobby.jar"))) {
            Path entry = jar.getPath(LIBRARY_CLASS.replace('.', '/') + ".class");
            Files.createDirectories(entry.getParent());
            Files.copy(source.resolveSibling("HikariConfig.class"), entry);
        }
    }
}
