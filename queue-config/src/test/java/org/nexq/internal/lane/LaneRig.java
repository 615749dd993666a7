package org.nexq.internal.lane;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.nexq.internal.config.QueueConfig;

/** A store and both ends of its lanes in one process. */
final class LaneRig implements AutoCloseable {
    static final long MIB = 1 << 20;

    final Path root;
    final LaneStore store;
    volatile long freeBytes = Long.MAX_VALUE;
    private final Semaphore frontBell = new Semaphore(0);
    private final List<Lane> lanes = new ArrayList<>();

    record Pair(End front, End worker) {
        /** Sends messages from the front while another thread reads them, and returns what arrived. */
        List<byte[]> send(List<byte[]> messages) {
            return transfer(front, worker, messages);
        }

        List<byte[]> sendBack(List<byte[]> messages) {
            return transfer(worker, front, messages);
        }

        private static List<byte[]> transfer(End from, End to, List<byte[]> messages) {
            List<byte[]> arrived = new ArrayList<>();
            CompletableFuture<Void> reading = CompletableFuture.runAsync(
                    () -> to.runUntil(() -> {
                        to.lane.poll(into(arrived), 8);
                        return arrived.size() == messages.size();
                    }),
                    task -> new Thread(task).start());
            var left = messages.iterator();
            from.runUntil(() -> {
                while (left.hasNext() && from.lane.hasRoom()) {
                    from.write(left.next());
                }
                return !left.hasNext();
            });
            reading.join();
            return arrived;
        }
    }

    LaneRig(Path root, long maxBytes, long historyBytes) {
        this(root, new QueueConfig(maxBytes, historyBytes, Duration.ZERO));
    }

    LaneRig(Path root, QueueConfig limits) {
        this.root = root;
        this.store = new LaneStore(root, limits, frontBell::release, () -> freeBytes);
    }

    static MessageHandler into(List<byte[]> messages) {
        return (timestampNs, bytes, offset, length) -> messages.add(Arrays.copyOfRange(bytes, offset, offset + length));
    }

    /** Messages that differ from each other. */
    static List<byte[]> messages(int count, int length) {
        List<byte[]> messages = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            byte[] message = new byte[length];
            for (int at = 0; at < length; at += 1 + at / 8) {
                message[at] = (byte) ((i >> (at % 4 * 8)) + at);
            }
            messages.add(message);
        }
        return messages;
    }

    Lane frontEnd() {
        Lane lane = store.create(8, List.of("")).join();
        lanes.add(lane);
        return lane;
    }

    Pair connect() throws IOException {
        Semaphore workerBell = new Semaphore(0);
        Lane front = frontEnd();
        Lane worker = Lane.attach(front.directory(), workerBell::release);
        lanes.add(worker);
        return new Pair(new End(front, frontBell, workerBell), new End(worker, workerBell, frontBell));
    }

    /** Goes on in a lane that another rig's front has handed over. */
    Pair adopt(Pair pair) throws IOException {
        Lane front = store.adopt(pair.front().lane.handOver());
        lanes.add(front);
        Semaphore workerBell = pair.worker().ownBell;
        return new Pair(new End(front, frontBell, workerBell), new End(pair.worker().lane, workerBell, frontBell));
    }

    /** The lengths of all files, as found on disk. */
    long bytesOnDisk() throws IOException {
        while (true) {
            try (Stream<Path> tree = Files.walk(root)) {
                return tree.filter(Files::isRegularFile)
                        .mapToLong(file -> file.toFile().length())
                        .sum();
            } catch (UncheckedIOException deletedMeanwhile) {
                Thread.onSpinWait();
            }
        }
    }

    /** Closes everything and waits for the store to settle. */
    void stop() {
        lanes.forEach(Lane::close);
        store.close();
    }

    @Override
    public void close() {
        stop();
    }
}
