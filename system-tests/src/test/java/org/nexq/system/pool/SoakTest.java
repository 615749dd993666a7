package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.nexq.client.NexClient;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.RealServer;

@Tag("long")
class SoakTest {
    private static final long CALLS = Long.getLong("calls", 20_000_000);

    /** Enough to fill {@code queue.history-bytes}, which takes about 350,000. */
    private static final long FIRST = Long.getLong("first", 1_000_000);

    private static final int RESTARTS = Integer.getInteger("restarts", 10);
    private static final int CLIENTS = 500;
    private static final int DIAGNOSTICS = 96;
    private static final int ECHO = 1;
    private static final int ECHO_BLOCKING = 9;

    @Test
    void nothingGrowsAfterTheFirstMillionCalls() throws IOException {
        try (RealServer server = Uploaders.addGames(RealServer.builder())
                        .accounts(CLIENTS)
                        .workers(2)
                        .set("workers.threads=4")
                        .atFullSpeed()
                        .start();
                Crowd crowd = new Crowd(server, CLIENTS);
                Uploaders uploaders = new Uploaders(server)) {
            List<Long> pids = new ArrayList<>(List.of(server.frontPid()));
            pids.addAll(server.workerPids());

            echo(crowd, FIRST);
            long diskBefore = diskKib(server);
            List<Footprint> before = footprints(server, pids, FIRST);
            echo(crowd, CALLS - FIRST);
            long diskAfter = diskKib(server);
            List<Footprint> after = footprints(server, pids, CALLS);

            crowd.assertUndisturbed();
            uploaders.assertNoFileIsOverdue();

            // A few segments come and go, and so do the files and mappings that they take.
            assertThat(diskAfter).isLessThan(diskBefore + 12 * 1024);
            for (int i = 0; i < pids.size(); i++) {
                assertThat(after.get(i).liveKib()).isLessThan(before.get(i).liveKib() + 2 * 1024);
                assertThat(after.get(i).residentKib()).isLessThan(before.get(i).residentKib() * 12 / 10);
                assertThat(after.get(i).threads())
                        .isLessThanOrEqualTo(before.get(i).threads() + 2);
                assertThat(after.get(i).openFiles())
                        .isLessThanOrEqualTo(before.get(i).openFiles() + 4);
                assertThat(after.get(i).mappings()).isLessThan(before.get(i).mappings() * 11 / 10);
            }

            // A front inherits descriptors, lanes and state, so a leak could outlast it.
            List<Footprint> first = restart(server, crowd, 1);
            List<Footprint> last = restart(server, crowd, RESTARTS - 1);
            for (int i = 0; i < first.size(); i++) {
                assertThat(last.get(i).liveKib()).isLessThan(first.get(i).liveKib() + 2 * 1024);
                assertThat(last.get(i).threads())
                        .isLessThanOrEqualTo(first.get(i).threads() + 2);
                assertThat(last.get(i).openFiles())
                        .isLessThanOrEqualTo(first.get(i).openFiles() + 4);
            }
            assertThat(diskKib(server)).isLessThan(diskBefore + 12 * 1024);
            crowd.assertUndisturbed();
            uploaders.assertNoFileIsOverdue();
            uploaders.stopAndVerify();
            uploaders.awaitOnlyLastFiles();
        }
    }

    /** Restarts under load, and returns what the front and the supervisor hold after that. */
    private static List<Footprint> restart(RealServer server, Crowd crowd, int times) throws IOException {
        for (int i = 0; i < times; i++) {
            var restarted = CompletableFuture.runAsync(() -> Orders.restart(server));
            while (!restarted.isDone()) {
                echo(crowd, 10_000);
            }
            restarted.join();
        }
        List<Footprint> footprints = List.of(
                Footprint.of(server, server.frontPid()),
                Footprint.of(server, server.supervisor().pid()));
        System.out.println("after " + times + " more restarts, front and supervisor " + footprints);
        return footprints;
    }

    /** One client in ten uses the handler threads. */
    private static void echo(Crowd crowd, long calls) {
        AtomicLong left = new AtomicLong(calls);
        byte[] message =
                new NexWriter(crowd.get(0).encoding()).buffer(new byte[64]).toByteArray();
        List<CompletableFuture<Void>> ends = new ArrayList<>();
        for (int i = 0; i < CLIENTS; i++) {
            ends.add(new CompletableFuture<>());
            echo(crowd.get(i), i % 10 == 0 ? ECHO_BLOCKING : ECHO, message, left, ends.get(i));
        }
        ends.forEach(CompletableFuture::join);
    }

    private static void echo(
            NexClient client, int method, byte[] message, AtomicLong left, CompletableFuture<Void> end) {
        if (left.getAndDecrement() <= 0) {
            end.complete(null);
            return;
        }
        client.callAsync(DIAGNOSTICS, method, message).whenComplete((reply, failure) -> {
            if (Arrays.equals(reply, message)) {
                echo(client, method, message, left, end);
            } else {
                end.completeExceptionally(new AssertionError("A call was not echoed", failure));
            }
        });
    }

    private static List<Footprint> footprints(RealServer server, List<Long> pids, long calls) throws IOException {
        List<Footprint> footprints = new ArrayList<>();
        for (long pid : pids) {
            Footprint footprint = Footprint.of(server, pid);
            System.out.println(
                    "after " + calls + " calls, " + (footprints.isEmpty() ? "front " : "worker ") + footprint);
            footprints.add(footprint);
        }
        return footprints;
    }

    /** Leaves out the uploads. Deleted ones stay for a minute, so their size follows the rate, and they are checked by age. */
    private static long diskKib(RealServer server) {
        var du = server.sandbox()
                .start(
                        Map.of(),
                        List.of(
                                "du",
                                "-sk",
                                "--exclude=" + server.state().files(),
                                server.state().root().toString()));
        du.exitCode();
        long kib = Long.parseLong(du.out().split("\\s")[0]);
        System.out.println("state directory: " + kib + " KiB");
        return kib;
    }
}
