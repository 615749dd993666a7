package org.nexq.system.cluster;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.system.cluster.TestCluster.awaitFound;
import static org.nexq.system.cluster.TestCluster.call;

import org.HdrHistogram.Histogram;

/** Times a push and a look-up, each as a client sees it, within one node and between two. */
@Tag("long")
class ClusterBenchmarkTest {
    private static final int ROUNDS = 4;
    private static final int CALLS = 5000;

    @Test
    void measure() throws IOException {
        try (TestCluster cluster = new TestCluster(ServerBuilder::atFullSpeed)) {
            cluster.start();
            try (NexClient caller = cluster.loginOn(0); NexClient near = cluster.loginOn(0); NexClient far = cluster.loginOn(1)) {
                awaitFound(caller, far);
                for (int round = 1; round <= ROUNDS; round++) {
                    for (NexClient other : List.of(near, far)) {
                        String where = "round " + round + (other == near ? ", same node" : ", other node");
                        time(where + ", look-up", () -> assertThat(call(caller, LedgerPlugin.FIND, other.pid())).isPositive());
                        time(where + ", push", () -> {
                            call(caller, LedgerPlugin.TELL, other.pid());
                            other.nextPush(Waiting.PATIENCE);
                        });
                    }
                }
            }
        }
    }

    private static void time(String what, Runnable action) {
        Histogram micros = new Histogram(3);
        for (int i = 0; i < CALLS; i++) {
            long startNs = System.nanoTime();
            action.run();
            micros.recordValue((System.nanoTime() - startNs) / 1000);
        }
        System.out.printf("%-32s p50 %5d us   p99 %5d us%n", what, micros.getValueAtPercentile(50), micros.getValueAtPercentile(99));
    }
}
