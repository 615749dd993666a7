package org.nexq.system.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.QueueConfig;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;
import org.nexq.internal.lane.MessageHandler;
import org.nexq.internal.process.FileTrees;

/**
 * One lane between two processes, with the real doorbell and the default budget: how many 64-byte messages it carries a
 * second, rolling included, and how long a round trip takes when both ends sleep in between.
 */
public final class LaneBenchmark {
    private static final int MESSAGE_BYTES = 64;
    private static final int MESSAGES_PER_TURN = 1000;
    private static final int MESSAGES_PER_ROUND = 5_000_000;

    /** Rolling a segment runs some forty times a round, so it is compiled late. */
    private static final int WARM_UP_ROUNDS = 10;

    private static final int ROUNDS = 5;
    private static final int ROUND_TRIPS = 20_000;
    private static final byte ANSWER_ME = 1;

    private final Lane lane;
    private final SocketChannel doorbell;
    private final Selector selector;
    private final ByteBuffer ring = ByteBuffer.allocateDirect(64);
    private final byte[] message = new byte[MESSAGE_BYTES];

    private LaneBenchmark(Lane lane, SocketChannel doorbell, Selector selector) throws IOException {
        this.lane = lane;
        this.doorbell = doorbell;
        this.selector = selector;
        doorbell.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }

    /** With no arguments this is the front, which starts the worker with its lane and socket as arguments. */
    public static void main(String[] args) throws Exception {
        try (Selector selector = Selector.open()) {
            if (args.length == 0) {
                front(selector);
                return;
            }
            try (Lane lane = Lane.attach(Path.of(args[0]), selector::wakeup);
                    SocketChannel doorbell = SocketChannel.open(UnixDomainSocketAddress.of(args[1]))) {
                new LaneBenchmark(lane, doorbell, selector).serve();
            }
        }
    }

    private static void front(Selector selector) throws Exception {
        Path root = Files.createTempDirectory("nexq-bench");
        Path socket = root.resolve("doorbell");
        var defaults = Config.of().queue();
        var limits = new QueueConfig(defaults.maxBytes(), defaults.historyBytes(), Duration.ZERO);
        try (LaneStore store = LaneStore.open(root, limits, selector::wakeup);
                Lane lane = store.create(1, List.of("")).get();
                ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(socket));
            Process worker = startWorker(lane.directory(), socket);
            try (SocketChannel doorbell = server.accept()) {
                LaneBenchmark front = new LaneBenchmark(lane, doorbell, selector);
                front.measureThroughput();
                front.measureRoundTrips();
            }
            worker.waitFor();
        } finally {
            FileTrees.delete(root);
        }
    }

    private static Process startWorker(Path lane, Path socket) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(ProcessHandle.current().info().command().orElseThrow());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), LaneBenchmark.class.getName()));
        command.addAll(List.of(lane.toString(), socket.toString()));
        return new ProcessBuilder(command).inheritIO().start();
    }

    private void measureThroughput() throws IOException {
        double[] rates = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            long startNs = System.nanoTime();
            for (int sent = 0; sent < MESSAGES_PER_ROUND; ) {
                for (int i = 0; i < MESSAGES_PER_TURN && lane.hasRoom(); i++, sent++) {
                    lane.write(message, 0, MESSAGE_BYTES);
                }
                flush();
                if (!lane.hasRoom()) {
                    sleep();
                }
            }
            roundTrip();
            rates[Math.max(0, round)] = MESSAGES_PER_ROUND * 1e3 / (System.nanoTime() - startNs);
        }
        Arrays.sort(rates);
        System.out.printf(
                "lane throughput: %.1f million %d-byte messages/s (median of %d rounds; %.1f to %.1f)%n",
                rates[ROUNDS / 2], MESSAGE_BYTES, ROUNDS, rates[0], rates[ROUNDS - 1]);
    }

    private void measureRoundTrips() throws IOException {
        long[] tookNs = new long[ROUND_TRIPS];
        for (int i = -ROUND_TRIPS; i < ROUND_TRIPS; i++) {
            long startNs = System.nanoTime();
            roundTrip();
            tookNs[Math.max(0, i)] = System.nanoTime() - startNs;
        }
        Arrays.sort(tookNs);
        System.out.printf(
                "lane round trip: p50 %.0f us, p99 %.0f us%n",
                tookNs[ROUND_TRIPS / 2] / 1e3, tookNs[ROUND_TRIPS * 99 / 100] / 1e3);
    }

    /** The answer shows that the worker has read all that came before. */
    private void roundTrip() throws IOException {
        message[0] = ANSWER_ME;
        lane.write(message, 0, MESSAGE_BYTES);
        message[0] = 0;
        do {
            flush();
            if (!sleep()) {
                throw new IOException("The worker has gone");
            }
        } while (lane.poll((timestampNs, bytes, offset, length) -> {}, 1) == 0);
    }

    private void serve() throws IOException {
        MessageHandler answer = (timestampNs, bytes, offset, length) -> {
            if (bytes[offset] == ANSWER_ME) {
                lane.write(bytes, offset, length);
            }
        };
        do {
            lane.poll(answer, 16);
            flush();
        } while (sleep());
    }

    private void flush() throws IOException {
        if (lane.flush(System.nanoTime())) {
            doorbell.write(ring.clear().limit(1));
        }
    }

    /** Says whether the other end is still there. */
    private boolean sleep() throws IOException {
        if (!lane.trySleep()) {
            return true;
        }
        int ready = selector.select(key -> {});
        lane.awake();
        return ready == 0 || doorbell.read(ring.clear()) >= 0;
    }
}
