package org.nexq.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.system.cluster.TestCluster.awaitFound;
import static org.nexq.system.cluster.TestCluster.call;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.internal.config.AccountsFile;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.Waiting;

/** Times a push and a look-up within one node and between two, and weighs a copy of the directory. */
@Tag("long")
class ClusterBenchmarkTest {
    private static final int ROUNDS = 4;
    private static final int CALLS = 5000;
    private static final int PLAYERS = 3000;
    private static final String LOCAL_URL = "prudp:/address=192.168.1.20;port=51234;natf=0;natm=0;pmp=0;sid=15;upnp=0";

    @Test
    void measure() throws IOException {
        // One account pushes thousands of times a second, where its fair share is 30 to a player on another node.
        try (TestCluster cluster =
                new TestCluster(node -> node.atFullSpeed().accounts(PLAYERS).set("limits.pushes-per-second=100000"))) {
            cluster.start();
            try (NexClient caller = cluster.loginOn(0);
                    NexClient near = cluster.loginOn(0);
                    NexClient far = cluster.loginOn(1)) {
                awaitFound(caller, far);
                for (int round = 1; round <= ROUNDS; round++) {
                    for (NexClient other : List.of(near, far)) {
                        String where = "round " + round + (other == near ? ", same node" : ", other node");
                        time(
                                where + ", look-up",
                                () -> assertThat(call(caller, LedgerPlugin.FIND, other.pid()))
                                        .isPositive());
                        time(where + ", push", () -> {
                            call(caller, LedgerPlugin.TELL, other.pid());
                            other.nextPush(Waiting.PATIENCE);
                        });
                    }
                }
            }
            measureCopies(cluster);
        }
    }

    /** Players log in at the third node and stay on the second, so the first only keeps its copy of the directory. */
    private static void measureCopies(TestCluster cluster) {
        RealServer observer = cluster.nodes.get(0);
        ProcessHandle front = ProcessHandle.of(observer.frontPid()).orElseThrow();
        Connector connector = cluster.nodes
                .get(2)
                .connector()
                .secureAddress(cluster.nodes.get(1).secureAddress());
        byte[] urls = new NexWriter(observer.game().encoding())
                .u32(1)
                .string(LOCAL_URL)
                .toByteArray();
        for (int round = 1; round <= 2; round++) {
            Waiting.until(
                    "the directory is empty",
                    () -> observer.status().nodes().stream().allMatch(node -> node.online() == 0));
            long heapBefore = liveHeap(observer);
            Duration cpuBefore = front.info().totalCpuDuration().orElseThrow();
            long startNs = System.nanoTime();
            List<NexClient> players = IntStream.range(0, PLAYERS)
                    .parallel()
                    .mapToObj(i -> {
                        AccountsFile.Entry account = RealServer.account(i);
                        NexClient player = connector.login(account.name(), account.password());
                        player.call(11, 1, urls);
                        return player;
                    })
                    .toList();
            Duration cpu = front.info().totalCpuDuration().orElseThrow().minus(cpuBefore);
            System.out.printf(
                    "round %d, for each player of another node: %d bytes of heap, %d us of CPU at %d logins/s%n",
                    round,
                    (liveHeap(observer) - heapBefore) / PLAYERS,
                    cpu.toNanos() / 1000 / PLAYERS,
                    PLAYERS * 1_000_000_000L / (System.nanoTime() - startNs));
            players.parallelStream().forEach(NexClient::close);
        }
    }

    private static long liveHeap(RealServer node) {
        List<String> command = List.of(
                System.getProperty("java.home") + "/bin/jcmd", Long.toString(node.frontPid()), "GC.class_histogram");
        String histogram =
                node.sandbox().start(Map.of(), command).succeeds().out().strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
    }

    private static void time(String what, Runnable action) {
        Histogram micros = new Histogram(3);
        for (int i = 0; i < CALLS; i++) {
            long startNs = System.nanoTime();
            action.run();
            micros.recordValue((System.nanoTime() - startNs) / 1000);
        }
        System.out.printf(
                "%-32s p50 %5d us   p99 %5d us%n",
                what, micros.getValueAtPercentile(50), micros.getValueAtPercentile(99));
    }
}
