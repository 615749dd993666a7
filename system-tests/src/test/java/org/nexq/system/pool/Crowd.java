package org.nexq.system.pool;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.nexq.client.ClientInternals;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.system.harness.PluginJar;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;

/** Players, each with an account of its own, who are logged in, and can keep calling. */
final class Crowd implements AutoCloseable {
    private static final int ACCOUNTS = 256;

    final List<NexClient> clients;

    Crowd(RealServer server, int size) {
        Connector connector = NexClient.to(server.game(), server.authAddress()).timeout(Waiting.PATIENCE);
        clients = IntStream.range(0, size)
                .mapToObj(i -> RealServer.account(i))
                .map(account -> connector.login(account.name(), account.password()))
                .toList();
    }

    /** A server that runs the {@link Witness}. */
    static ServerBuilder server() {
        return RealServer.builder().accounts(ACCOUNTS).plugin("witness", PluginJar.of(Witness.class));
    }

    /** A server that runs the {@link Journal}. */
    static ServerBuilder serverWithStore() {
        return server().plugin("witness", PluginJar.of(Journal.class, Witness.class));
    }

    static Map<String, Long> tally(Collection<Attempt> attempts) {
        return attempts.stream().collect(groupingBy(Attempt::outcome, TreeMap::new, counting()));
    }

    /** Lets each client make one call after another, with a random pause of up to the given time between them. */
    static Calling keepCalling(
            List<NexClient> clients, long seed, Duration maxPause, BiFunction<NexClient, Random, Attempt> call) {
        return new Calling(clients, seed, maxPause, call);
    }

    NexClient get(int index) {
        return clients.get(index);
    }

    /** Nobody was disconnected, and no call was answered twice. */
    void assertUndisturbed() {
        assertThat(clients).as("every client is still connected").allMatch(NexClient::isOpen);
        assertThat(clients.stream().mapToLong(ClientInternals::strayReplies).sum())
                .as("second answers")
                .isZero();
    }

    @Override
    public void close() {
        clients.forEach(NexClient::close);
    }

    static final class Calling {
        private final Queue<Attempt> attempts = new ConcurrentLinkedQueue<>();
        private final BiFunction<NexClient, Random, Attempt> call;
        private final int maxPauseMs;
        private final List<CompletableFuture<Void>> ends;
        private volatile boolean stopping;

        private Calling(
                List<NexClient> clients, long seed, Duration maxPause, BiFunction<NexClient, Random, Attempt> call) {
            this.call = call;
            maxPauseMs = (int) maxPause.toMillis();
            ends = clients.stream().map(client -> new CompletableFuture<Void>()).toList();
            Random seeds = new Random(seed);
            for (int i = 0; i < clients.size(); i++) {
                next(clients.get(i), new Random(seeds.nextLong()), ends.get(i));
            }
        }

        /** Waits until this many more calls have been answered with the outcome. */
        void awaitMore(int count, String outcome) {
            long fromNs = System.nanoTime();
            Waiting.until(
                    count + " more calls end as " + outcome,
                    () -> attempts.stream()
                                    .filter(attempt -> attempt.sentNs > fromNs)
                                    .filter(attempt -> outcome.equals(attempt.outcome.getNow(null)))
                                    .count()
                            >= count);
        }

        /** Waits for the last answers, and returns every call. */
        List<Attempt> stop() {
            stopping = true;
            ends.forEach(CompletableFuture::join);
            return List.copyOf(attempts);
        }

        private void next(NexClient client, Random random, CompletableFuture<Void> end) {
            if (stopping || !client.isOpen()) {
                end.complete(null);
                return;
            }
            Attempt attempt = call.apply(client, random);
            attempts.add(attempt);
            attempt.outcome.thenRunAsync(
                    () -> next(client, random, end),
                    CompletableFuture.delayedExecutor(
                            random.nextInt(maxPauseMs + 1), TimeUnit.MILLISECONDS, Runnable::run));
        }
    }
}
