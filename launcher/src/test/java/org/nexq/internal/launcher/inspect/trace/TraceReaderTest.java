package org.nexq.internal.launcher.inspect.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.QueueConfig;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.envelope.ResultEnvelope;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.lane.LaneStore;

/** Each call's method, slot and sequence are the same number here. */
class TraceReaderTest {
    private static final byte[] PEER = new Peer(
                    1, 1, 1000, Endpoint.SECURE, 4, new InetSocketAddress(InetAddress.getLoopbackAddress(), 1))
            .encode();

    @TempDir
    Path root;

    private final List<Lane> lanes = new ArrayList<>();
    private LaneStore store;

    @BeforeEach
    void open() throws IOException {
        store = LaneStore.open(root, new QueueConfig(64 << 20, 64 << 20, Duration.ZERO), () -> {});
    }

    @AfterEach
    void close() {
        lanes.forEach(Lane::close);
        store.close();
    }

    @Test
    void callsOfAllLanesComeInTheOrderInWhichTheyEnded() throws IOException {
        Worker one = new Worker();
        Worker other = new Worker();
        one.start(1, 100);
        one.start(2, 110);
        other.start(3, 120);
        one.answer(2, 200);
        other.answer(3, 300);
        one.answer(1, 400);

        assertThat(search()).containsExactly("2 Success", "3 Success", "1 Success");
    }

    @Test
    void aResultWhoseBatchBearsAnEarlierTimeStillFindsItsCall() throws IOException {
        Worker worker = new Worker();
        worker.start(1, 200);
        worker.answer(1, 100);

        assertThat(search()).containsExactly("1 Success");
    }

    @Test
    void aCallPastItsDeadlineShowsWhatTheCallerGotAndOnlyOnce() throws IOException {
        Worker worker = new Worker();
        worker.start(1, 100);
        send(worker.front, new ToWorker.Interrupt(1, 1).encode(new EnvelopeWriter()), 200);
        worker.answer(1, 300);

        assertThat(search()).containsExactly("1 Core::Timeout");
    }

    @Test
    void aStartedCallIsRunningUntilItsWorkerIsLostAndOneTakenBackIsNotShown() throws IOException {
        Worker worker = new Worker();
        worker.start(1, 100);
        worker.give(2, 110);
        assertThat(worker.front.tryRevoke(2, 2)).isTrue();
        assertThat(search()).containsExactly("1 Running");
        assertThat(search(false)).containsExactly("1 Core::OperationAborted");

        close();

        assertThat(search()).containsExactly("1 Core::OperationAborted");
    }

    @Test
    void aLaneThatCannotBeOpenedIsNoNews() throws IOException {
        Path made = new Worker().front.directory();
        try (TraceReader history = new TraceReader(root, () -> false)) {
            assertThat(history.refresh()).isTrue();
            Files.createDirectory(made.resolveSibling(made.getFileName() + "0"));

            assertThat(history.refresh()).isFalse();
        }
    }

    private List<String> search() throws IOException {
        return search(true);
    }

    private List<String> search(boolean serverRuns) throws IOException {
        List<Exchange> found = new ArrayList<>();
        try (TraceReader history = new TraceReader(root, () -> serverRuns)) {
            history.refresh();
            drain(history, found);
            history.finish();
            drain(history, found);
        }
        return found.stream().map(TraceReaderTest::summary).toList();
    }

    private static void drain(TraceReader history, List<Exchange> into) throws IOException {
        for (Exchange next = history.next(Long.MAX_VALUE); next != null; next = history.next(Long.MAX_VALUE)) {
            into.add(next);
        }
    }

    private static String summary(Exchange exchange) {
        Exchange.Outcome outcome = exchange.outcome();
        return ((Exchange.Call) exchange.cause()).method() + " "
                + (outcome instanceof Exchange.Failed failed
                        ? failed.error()
                        : outcome.getClass().getSimpleName());
    }

    private static void send(Lane lane, EnvelopeWriter envelope, long atMs) {
        lane.write(envelope.array(), 0, envelope.length());
        lane.flush(Duration.ofMillis(atMs).toNanos());
    }

    private final class Worker {
        final Lane front = store.create(8, List.of("")).join();
        final Lane end;

        Worker() throws IOException {
            end = Lane.attach(front.directory(), () -> {});
            lanes.addAll(List.of(front, end));
        }

        void give(int call, long atMs) {
            front.offer(call, call);
            send(
                    front,
                    CallEnvelope.begin(new EnvelopeWriter(), call, call, 0, 0, 96, call, PEER, null, false)
                            .bytes(new byte[0]),
                    atMs);
        }

        void start(int call, long atMs) {
            give(call, atMs);
            assertThat(end.tryStart(call, call)).isTrue();
        }

        void answer(int call, long atMs) {
            send(
                    end,
                    ResultEnvelope.beginSuccess(new EnvelopeWriter(), call, call, 0, 0, List.of())
                            .bytes(new byte[0]),
                    atMs);
        }
    }
}
