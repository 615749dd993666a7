package org.nexq.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.nexq.system.cluster.LedgerPlugin.BROADCAST;
import static org.nexq.system.cluster.LedgerPlugin.FIND;
import static org.nexq.system.cluster.LedgerPlugin.INCREMENT;
import static org.nexq.system.cluster.LedgerPlugin.KICK;
import static org.nexq.system.cluster.LedgerPlugin.RECORD;
import static org.nexq.system.cluster.LedgerPlugin.SUBSCRIBE;
import static org.nexq.system.cluster.LedgerPlugin.TELL;
import static org.nexq.system.cluster.TestCluster.awaitFound;
import static org.nexq.system.cluster.TestCluster.call;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.status.FrontStatus;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.system.harness.Command;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

class ClusterTest {
    private static TestCluster cluster;
    private final List<NexClient> clients = new ArrayList<>();

    @BeforeAll
    static void start() throws IOException {
        cluster = new TestCluster(node -> node.allowErrors("(?i)database|store"));
        cluster.start();
    }

    @AfterAll
    static void stop() throws IOException {
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    void leave() throws IOException {
        clients.forEach(NexClient::close);
        cluster.cable.setCut(false);
        cluster.awaitWhole();
        cluster.nodes.forEach(node ->
                Waiting.until("its directory is empty", () -> node.metrics().sum("nexq_directory_entries") == 0));
    }

    private NexClient on(int node) {
        clients.add(cluster.loginOn(node));
        return clients.get(clients.size() - 1);
    }

    private static List<String> closesOf(long connectionId) throws SQLException {
        return cluster.column("SELECT reason FROM closes WHERE connection_id = " + connectionId);
    }

    @Test
    void lookUpsPushesTopicsAndKicksCrossNodes() throws SQLException {
        List<NexClient> players = List.of(on(0), on(1), on(2));
        List<Long> ids = players.stream()
                .map(player -> awaitFound(players.get(0), player))
                .toList();
        assertThat(ids).doesNotHaveDuplicates();

        call(players.get(0), TELL, players.get(2).pid());
        assertThat(players.get(2).nextPush(Waiting.PATIENCE).body()).hasSize(4 + 64);

        players.forEach(player -> call(player, SUBSCRIBE));
        call(players.get(1), BROADCAST, 100_000);
        for (NexClient player : players) {
            assertThat(player.nextPush(Waiting.PATIENCE).body())
                    .as("larger than NATS's max_payload")
                    .hasSize(4 + 100_000);
        }

        call(players.get(0), KICK, ids.get(1));
        Waiting.until(
                "the kick has its close event", () -> !closesOf(ids.get(1)).isEmpty());
        assertThat(closesOf(ids.get(1))).containsExactly("KICKED");
        assertThat(players)
                .allSatisfy(player -> assertThat(player.drainPushes()).isEmpty());
    }

    @Test
    void aRestartOfOneNodeIsOnlyAPauseToTheOthers() throws SQLException {
        NexClient staying = on(0);
        NexClient moved = on(1);
        long id = awaitFound(staying, moved);
        awaitFound(moved, staying);
        call(moved, SUBSCRIBE);
        List<String> leases = cluster.column("SELECT run FROM nexq_leases ORDER BY run");
        long front = cluster.nodes.get(1).frontPid();

        Command restart = cluster.nodes.get(1).nexq("restart");
        int sent = 0;
        for (; restart.isAlive(); sent++) {
            call(staying, BROADCAST, sent % 100);
            call(moved, TELL, staying.pid());
            assertThat(moved.nextPush(Waiting.PATIENCE).body()).hasSize(4 + sent % 100);
            assertThat(staying.nextPush(Waiting.PATIENCE).body()).hasSize(4 + 64);
        }
        restart.succeeds();

        assertThat(cluster.nodes.get(1).frontPid()).isNotEqualTo(front);
        assertThat(cluster.column("SELECT run FROM nexq_leases ORDER BY run")).isEqualTo(leases);
        assertThat(awaitFound(staying, moved)).isEqualTo(id);
        assertThat(closesOf(id)).isEmpty();
        assertThat(List.of(staying, moved))
                .allSatisfy(player -> assertThat(player.drainPushes()).isEmpty());
        assertThat(awaitFound(staying, on(1))).isGreaterThan(id);
    }

    @Test
    void aSerialGroupAndAJobRunOnceAcrossNodes() throws SQLException {
        List<CompletableFuture<byte[]>> calls = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            NexClient player = on(node);
            IntStream.range(0, 40)
                    .forEach(i -> calls.add(player.callAsync(LedgerPlugin.PROTOCOL, INCREMENT, new byte[0])));
        }
        calls.forEach(CompletableFuture::join);
        assertThat(cluster.column("SELECT value FROM counter")).containsExactly("120");

        Waiting.until(
                "the job has run ten times",
                () -> cluster.column("SELECT 1 FROM job_runs").size() >= 10);
        long spare = Long.parseLong(cluster.column("SELECT (max(at_ms) - min(at_ms)) / " + LedgerPlugin.JOB_PERIOD_MS
                        + " + 2 - count(*) FROM job_runs")
                .get(0));
        assertThat(spare).as("periods less runs").isNotNegative();
    }

    @Test
    void loginChoosesTheLeastLoadedNodeThatIsNotDraining() {
        RealServer a = cluster.nodes.get(0);
        on(0);
        on(0);
        NexClient staying = on(1);
        a.awaitStatus(
                "it knows the loads",
                status -> status.nodes().stream()
                        .map(FrontStatus.Node::online)
                        .toList()
                        .equals(List.of(2, 1, 0)));
        assertThat(chosenBy(a)).isEqualTo(cluster.nodes.get(2).secureAddress());

        Command drain = cluster.nodes.get(1).nexq("drain");
        cluster.nodes.get(2).nexq("drain").succeeds();
        for (RealServer node : cluster.nodes) {
            node.awaitStatus(
                    "it knows of both drains",
                    status -> status.nodes().stream()
                                    .filter(each -> each.state().equals("draining"))
                                    .count()
                            == 2);
        }
        assertThat(chosenBy(cluster.nodes.get(2))).isEqualTo(a.secureAddress());
        assertThat(a.nexq("status").succeeds().out()).containsPattern("b +draining");
        assertThat(drain.isAlive()).isTrue();

        staying.close();
        drain.succeeds();
        cluster.nodes.forEach(node -> node.ask(new ControlRequest.Drain(false), Boolean.class));
    }

    private static InetSocketAddress chosenBy(RealServer node) {
        try (NexClient player = node.login(cluster.newAccount())) {
            return player.remoteAddress();
        }
    }

    @Test
    @Tag("long")
    void aNodeWithAnotherSecretOrATakenNameDoesNotJoin() {
        try (RealServer stranger = cluster.node("d")
                        .set("cluster.secret-file=" + cluster.otherSecret())
                        .prepare();
                RealServer twin = cluster.node("a").prepare();
                RealServer locked =
                        cluster.node("e").set("cluster.password=wrong-password").prepare()) {
            assertThat(stranger.nexq("front").exitsWith(2).err()).contains("its secret (cluster.secret-file) differs");
            assertThat(twin.nexq("front").exitsWith(2).err()).contains("already has a node named a");
            assertThat(locked.nexq("front").exitsWith(1).err())
                    .contains("Authorization Violation")
                    .doesNotContain("wrong-password");
        }
    }

    @Test
    void aNodeThatLosesItsLeaseDisconnectsItsPlayersAndJoinsAgain() throws IOException, SQLException {
        NexClient witness = on(0);
        NexClient cutOff = on(2);
        long id = awaitFound(witness, cutOff);

        cluster.cable.setCut(true);
        Waiting.untilDisconnected(cutOff);
        Waiting.until("another node emits the close event", () -> !closesOf(id).isEmpty());
        assertThat(closesOf(id)).containsExactly("NODE_LOST");
        Waiting.until("every node has forgotten the player", () -> call(witness, FIND, cutOff.pid()) == 0);

        cluster.cable.setCut(false);
        cluster.awaitWhole();
        assertThat(awaitFound(witness, on(2))).isGreaterThan(id);
    }

    @Test
    void playersAndConfirmedWritesSurviveRestartsOfNatsAndPostgres() throws SQLException {
        List<NexClient> players = IntStream.range(0, 9).mapToObj(i -> on(i % 3)).toList();
        NexClient near = on(0);
        NexClient far = on(1);
        awaitFound(near, far);
        Set<String> confirmed = ConcurrentHashMap.newKeySet();
        Set<ResultCode> errors = ConcurrentHashMap.newKeySet();
        AtomicLong numbers = new AtomicLong();
        AtomicBoolean running = new AtomicBoolean(true);
        List<CompletableFuture<Void>> writers = players.stream()
                .map(player -> CompletableFuture.runAsync(
                        () -> {
                            while (running.get()) {
                                long number = numbers.incrementAndGet();
                                try {
                                    call(player, RECORD, number);
                                    confirmed.add(Long.toString(number));
                                } catch (NexException e) {
                                    errors.add(e.result());
                                }
                                LockSupport.parkNanos(20_000_000);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        try {
            restartNats(near, far);
            assertThat(errors).as("calls that need no other node").isEmpty();

            cluster.postgres.stop();
            Waiting.until("writes fail", () -> !errors.isEmpty());
            Waiting.patiently("leases are overdue")
                    .during(Duration.ofSeconds(5))
                    .until(() -> call(near, FIND, far.pid()) != 0);
            cluster.postgres.restart();
            for (NexClient player : players) {
                Waiting.patiently("writes succeed again")
                        .ignoreException(NexException.class)
                        .until(() -> call(player, RECORD, numbers.incrementAndGet()) == 0);
            }
            Waiting.patiently("nobody is reaped")
                    .during(Duration.ofSeconds(5))
                    .until(() -> clients.stream().allMatch(NexClient::isOpen));
        } finally {
            running.set(false);
            writers.forEach(CompletableFuture::join);
        }

        assertThat(errors).containsExactly(ResultCode.RENDEZVOUS_DATABASE_TEMPORARILY_UNAVAILABLE);
        assertThat(confirmed).isNotEmpty().isSubsetOf(new HashSet<>(cluster.column("SELECT number FROM records")));
    }

    private void restartNats(NexClient near, NexClient far) {
        cluster.nats.kill();
        cluster.nodes.forEach(
                node -> Waiting.until("it has lost NATS", () -> node.metrics().sum("nexq_cluster_connected") == 0));
        for (int method : List.of(FIND, TELL)) {
            assertThatThrownBy(() -> call(near, method, far.pid()))
                    .isInstanceOfSatisfying(
                            NexException.class,
                            e -> assertThat(e.result()).isEqualTo(ResultCode.RENDEZVOUS_CONNECTION_FAILURE));
        }
        NexClient cameMeanwhile = on(2);
        call(near, TELL, near.pid());
        assertThat(near.nextPush(Waiting.PATIENCE).body()).isNotEmpty();

        cluster.nats.start();
        awaitFound(near, cameMeanwhile);
        call(near, TELL, far.pid());
        assertThat(far.nextPush(Waiting.PATIENCE).body()).isNotEmpty();
        assertThat(far.drainPushes()).as("the push of the call that failed").isEmpty();
    }
}
