package org.nexq.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.equalTo;
import static org.nexq.internal.lane.LaneRig.MIB;
import static org.nexq.internal.lane.LaneRig.into;
import static org.nexq.internal.lane.LaneRig.messages;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.internal.config.QueueConfig;

class LaneTest {
    private static final byte[] HELLO = {1, 2, 3};

    private LaneRig rig;
    private LaneRig.Pair pair;
    private Lane front;
    private Lane worker;

    @BeforeEach
    void connect(@TempDir Path root) throws IOException {
        rig = new LaneRig(root, 16 * MIB, 0);
        pair = rig.connect();
        front = pair.front().lane;
        worker = pair.worker().lane;
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void messagesOfEverySizeArriveIntactAndInOrderBothWays() {
        Random random = new Random(1);
        List<byte[]> sent = new ArrayList<>();
        for (int edge : new int[] {2, 0x80, Batch.MAX_MESSAGE_BYTES, 2 * (Batch.MAX_BYTES - Batch.PART_HEADER_BYTES)}) {
            for (int length = edge - 2; length <= edge + 2; length++) {
                sent.add(new byte[length]);
            }
        }
        for (int i = 0; i < 2000; i++) {
            sent.add(new byte[random.nextInt(1 << random.nextInt(17))]);
        }
        sent.forEach(random::nextBytes);

        assertThat(pair.send(sent)).containsExactlyElementsOf(sent);
        assertThat(pair.sendBack(sent)).containsExactlyElementsOf(sent);
    }

    @Test
    void aMessageLargerThanTheWholeBudgetGetsThrough() {
        byte[] huge = new byte[20 << 20];
        new Random(2).nextBytes(huge);

        List<byte[]> arrived = pair.sendBack(List.of(HELLO, huge, HELLO));

        assertThat(arrived).extracting(message -> message.length).containsExactly(3, huge.length, 3);
        assertThat(Arrays.mismatch(arrived.get(1), huge)).isEqualTo(-1);
    }

    @Test
    void aBatchIsPublishedByTheFlushWithItsTimestamp() {
        List<Long> timestamps = new ArrayList<>();
        MessageHandler handler = (timestampNs, bytes, offset, length) -> timestamps.add(timestampNs);
        pair.front().write(HELLO);
        pair.front().write(HELLO);
        assertThat(worker.poll(handler, 1)).isZero();

        front.flush(1234);

        assertThat(worker.backlog()).isEqualTo(2);
        assertThat(front.messagesReadByPeer()).isZero();
        assertThat(worker.poll(handler, 1)).isEqualTo(2);
        assertThat(timestamps).containsExactly(1234L, 1234L);
        assertThat(worker.backlog()).isZero();
        assertThat(front.messagesReadByPeer()).isEqualTo(2);
    }

    @Test
    void onlyASleepingReaderIsRungAndOnlyOnce() {
        front.flush(0);
        worker.flush(0);
        pair.front().write(HELLO);
        assertThat(front.flush(0)).as("the reader is awake").isFalse();
        assertThat(worker.trySleep()).as("it has a message").isFalse();
        worker.poll(into(new ArrayList<>()), 1);

        assertThat(worker.trySleep()).isTrue();
        assertThat(front.flush(0)).as("nothing was written").isFalse();
        pair.front().write(HELLO);
        assertThat(front.flush(0)).isTrue();
        pair.front().write(HELLO);
        assertThat(front.flush(0)).as("it has been rung").isFalse();
    }

    @Test
    void noWakeUpIsLostWhenBothEndsSleepAfterEveryMessage() {
        int rounds = 20_000;
        byte[] ball = new byte[200];
        Thread echo = new Thread(() -> pair.worker().runUntil(() -> {
            worker.poll((timestampNs, bytes, offset, length) -> worker.write(bytes, offset, length), 1);
            return worker.messagesRead() == rounds;
        }));
        echo.start();

        pair.front().runUntil(() -> {
            front.poll((timestampNs, bytes, offset, length) -> {}, 1);
            if (front.messagesWritten() == front.messagesRead() && front.messagesRead() < rounds) {
                pair.front().write(ball);
            }
            return front.messagesRead() == rounds;
        });

        await().until(() -> !echo.isAlive());
        assertThat(front.messagesReadByPeer()).isEqualTo(rounds);
    }

    @Test
    void anEndThatMaySpinSleepsOnlyAfterThatLong(@TempDir Path root) throws IOException {
        Duration spin = Duration.ofMillis(500);
        try (LaneRig spinning = new LaneRig(root, new QueueConfig(16 * MIB, 0, spin))) {
            LaneRig.Pair ends = spinning.connect();
            long startNs = System.nanoTime();
            ends.worker().write(HELLO);
            ends.worker().flush();

            await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(1))
                    .until(ends.worker().lane::trySleep);

            assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isGreaterThanOrEqualTo(spin);
            ends.worker().write(HELLO);
            ends.worker().flush();
            assertThat(ends.worker().lane.trySleep()).isFalse();
        }
    }

    @Test
    void aReaderThatFallsBehindTakesTheRoomAwayAndLosesNothing() {
        List<byte[]> sent = messages(3000, 1000);
        sent.forEach(pair.front()::write);
        pair.front().flush();
        assertThat(front.hasRoom()).isFalse();
        assertThat(front.flushed()).isFalse();

        List<byte[]> arrived = new ArrayList<>();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(
                () -> pair.front().runUntil(front::hasRoom), task -> new Thread(task).start());
        pair.worker().runUntil(() -> {
            worker.poll(into(arrived), 8);
            return arrived.size() == sent.size();
        });
        writing.join();

        assertThat(arrived).containsExactlyElementsOf(sent);
    }

    @Test
    void aHandlerThatThrowsCostsOnlyItsOwnMessage() {
        List<byte[]> sent = messages(3, 10);
        sent.forEach(pair.front()::write);
        pair.front().flush();

        assertThatThrownBy(() -> worker.poll(
                        (timestampNs, bytes, offset, length) -> {
                            throw new IllegalStateException();
                        },
                        1))
                .isInstanceOf(IllegalStateException.class);

        List<byte[]> arrived = new ArrayList<>();
        worker.poll(into(arrived), 1);
        assertThat(arrived).containsExactlyElementsOf(sent.subList(1, 3));
    }

    @Test
    void aHandlerMayCloseItsLane() {
        messages(3, 10).forEach(pair.worker()::write);
        pair.worker().flush();

        assertThat(front.poll((timestampNs, bytes, offset, length) -> front.close(), 8))
                .isOne();
        assertThat(front.hasRoom()).isFalse();
    }

    @Test
    void aMissingBatchIsAnError() throws IOException {
        pair.front().write(HELLO);
        pair.front().flush();
        try (QueueSegment segment =
                QueueSegment.open(Direction.REQUEST.segment(front.directory(), 0), QueueSegment.Use.WRITE)) {
            byte[] skipsOne = new byte[Batch.HEADER_BYTES + 1];
            skipsOne[0] = Batch.MESSAGES;
            skipsOne[1 + Long.BYTES] = 2;
            segment.append(skipsOne, skipsOne.length);
        }

        assertThatThrownBy(() -> worker.poll(into(new ArrayList<>()), 8))
                .isInstanceOf(LaneException.class)
                .hasMessageContaining("message 2 came where 1 was due");
    }

    @Test
    void aCallIsEitherStartedOrRevokedNeverBoth() {
        int calls = 20_000;
        AtomicInteger offered = new AtomicInteger();
        AtomicInteger lastStarted = new AtomicInteger();
        BitSet revoked = new BitSet();
        CompletableFuture<BitSet> starts = CompletableFuture.supplyAsync(
                () -> {
                    BitSet started = new BitSet();
                    for (int sequence = offered.get(); sequence <= calls; sequence = offered.get()) {
                        if (sequence > 0 && worker.tryStart(3, sequence)) {
                            started.set(sequence);
                            lastStarted.set(sequence);
                        }
                    }
                    return started;
                },
                task -> new Thread(task).start());
        for (int sequence = 1; sequence <= calls; sequence++) {
            front.offer(3, sequence);
            offered.set(sequence);
            if (sequence % 1000 == 1) {
                // Otherwise the other thread might get no core until the race is over.
                await().pollInterval(Duration.ofMillis(1)).untilAtomic(lastStarted, equalTo(sequence));
            }
            for (int wait = sequence % 8; wait > 0; wait--) {
                Thread.onSpinWait();
            }
            revoked.set(sequence, front.tryRevoke(3, sequence));
        }
        offered.set(calls + 1);

        BitSet started = starts.join();
        assertThat(List.of(started, revoked)).noneMatch(BitSet::isEmpty);
        assertThat(started.intersects(revoked)).isFalse();
        assertThat(started.cardinality() + revoked.cardinality()).isEqualTo(calls);
    }

    @Test
    void aRevokedCallCannotStartEvenAfterItsSlotIsReused() {
        front.offer(0, 1);
        assertThat(front.tryRevoke(0, 1)).isTrue();
        front.offer(0, 2);

        assertThat(worker.tryStart(0, 1)).isFalse();
        assertThat(worker.tryStart(0, 2)).isTrue();
        assertThat(worker.tryStart(0, 2)).isFalse();
        assertThat(front.tryRevoke(0, 2)).isFalse();
    }

    @Test
    void messagesMakeNoGarbage() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        MessageHandler ignore = (timestampNs, bytes, offset, length) -> {};
        int count = 4000;
        long before = 0;
        for (int i = 0; i < 2 * count; i++) {
            before = i == count ? threads.getCurrentThreadAllocatedBytes() : before;
            front.write(HELLO, 0, HELLO.length);
            front.flush(i);
            worker.poll(ignore, 8);
        }

        assertThat(worker.messagesRead()).isEqualTo(2 * count);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(count);
    }

    @Test
    void aLaneTakesOneWorkerOnly() {
        assertThatThrownBy(() -> Lane.attach(front.directory(), () -> {})).hasMessageContaining("has been used before");
    }

    @Test
    void aLaneOfAnotherFormatIsRefusedByNumber(@TempDir Path other) throws IOException {
        byte[] page = Files.readAllBytes(front.directory().resolve("control"));
        page[0] = 9;
        Files.write(other.resolve("control"), page);

        assertThatThrownBy(() -> Lane.attach(other, () -> {})).hasMessageContaining("has format 9");
    }
}
