package org.nexq.system.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.nexq.client.NexClient;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.Processes;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;

/** The test's side of the {@link LobbyPlugin}. */
final class LobbyClient {
    private LobbyClient() {}

    static ServerBuilder server() {
        return RealServer.builder().accounts(16).plugin("lobby", PluginJar.of(LobbyPlugin.class));
    }

    static NexReader call(NexClient client, int method, long argument) {
        return new NexReader(start(client, method, argument).join(), client.encoding());
    }

    static CompletableFuture<byte[]> start(NexClient client, int method, long argument) {
        return client.callAsync(
                LobbyPlugin.PROTOCOL,
                method,
                new NexWriter(client.encoding()).u64(argument).toByteArray());
    }

    /** The id of a player's newest connection, or 0. */
    static long find(NexClient asker, long pid) {
        return call(asker, LobbyPlugin.FIND, pid).u64();
    }

    static long nextNews(NexClient client) {
        return new NexReader(client.nextPush(Waiting.PATIENCE).body(), client.encoding()).u64();
    }

    /** Kills every process of the server amid a client's writes, and returns those that were answered with success. */
    static List<String> killAmidWrites(RealServer server, NexClient client) {
        List<String> confirmed = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(
                () -> LongStream.iterate(1000, number -> number + 1).forEach(number -> {
                    call(client, LobbyPlugin.WRITE, number);
                    confirmed.add(Long.toString(number));
                }),
                task -> new Thread(task).start());
        Waiting.until("writes are confirmed", () -> confirmed.size() >= 100);
        assertThat(writing).isNotDone();

        // Stopped first, so that none can notice another's end and tidy up.
        List<ProcessHandle> processes = server.sandbox().processes();
        assertThat(processes).hasSizeGreaterThanOrEqualTo(3);
        processes.forEach(
                process -> assertThat(Processes.signal(process.pid(), "STOP")).isTrue());
        processes.forEach(ProcessHandle::destroyForcibly);
        processes.forEach(process -> Processes.awaitGone(process.pid()));
        client.abandon();
        Waiting.until("the writer has failed", writing::isCompletedExceptionally);
        return confirmed;
    }
}
