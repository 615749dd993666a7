package org.nexq.internal.front.control;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.lane.Lane;
import org.nexq.internal.router.workers.WorkerProcess;
import org.nexq.internal.status.Metric;

/** The workers' lanes, sockets and processes: all the input and output that the router leaves to the front. */
public final class WorkerConnections implements AutoCloseable {
    private static final ByteBuf RING =
            Unpooled.unreleasableBuffer(Unpooled.directBuffer(1).writeByte(1));

    /** The messages and batches that have crossed some lanes. */
    private record Traffic(long requests, long requestBatches, long returns, long returnBatches) {
        Traffic plus(Lane lane) {
            return new Traffic(
                    requests + lane.messagesWritten(),
                    requestBatches + lane.batchesWritten(),
                    returns + lane.messagesRead(),
                    returnBatches + lane.batchesRead());
        }
    }

    /** About what it costs to sleep and be woken. */
    private static final long QUICK_RESULT_NS = TimeUnit.MICROSECONDS.toNanos(60);

    /** After a poll that found no result in time, this many wake-ups go by without one. */
    private static final int PAUSE_AFTER_MISS = 8;

    private final boolean hasSpareCore = Runtime.getRuntime().availableProcessors() > 1;
    private final List<WorkerConnection> all = new ArrayList<>();
    private Traffic ofReleased = new Traffic(0, 0, 0, 0);
    private @Nullable Lane justWoken;
    private int pause;

    /** Tells the workers that they need not ring until the next {@link #trySleep}. */
    public void awake() {
        for (int i = 0; i < all.size(); i++) {
            all.get(i).lane.awake();
        }
    }

    public void flush(long nowNs) {
        justWoken = null;
        for (int i = 0; i < all.size(); i++) {
            WorkerConnection worker = all.get(i);
            if (worker.lane.flush(nowNs)) {
                worker.socket.writeAndFlush(RING.duplicate(), worker.socket.voidPromise());
                justWoken = worker.lane;
            }
        }
    }

    /** Says whether the loop may block. From then on the workers ring. */
    public boolean trySleep() {
        if (awaitQuickResult()) {
            return false;
        }
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i).socket.isOpen() && !all.get(i).lane.trySleep()) {
                return false;
            }
        }
        return true;
    }

    /** The workers see their sockets close, and exit. */
    @Override
    public void close() {
        for (WorkerConnection worker : all) {
            worker.disconnect();
            worker.lane.close();
        }
    }

    public WorkerProcess add(Registration registration, Lane lane, Channel socket) {
        WorkerConnection worker = new WorkerConnection(registration, lane, socket);
        all.add(worker);
        return worker;
    }

    public boolean canHandOver() {
        return all.stream().allMatch(worker -> worker.lane.canHandOver());
    }

    /** Writes how far this front has come in a worker's lane, and returns the socket to it. */
    public Channel handOver(WorkerProcess process, EnvelopeWriter out) {
        WorkerConnection worker = (WorkerConnection) process;
        out.value(worker.lane.handOver());
        return worker.socket;
    }

    void report(List<Metric> metrics) {
        Traffic total = ofReleased;
        for (WorkerConnection worker : all) {
            total = total.plus(worker.lane);
        }
        reportQueue(metrics, "request", total.requests, total.requestBatches);
        reportQueue(metrics, "return", total.returns, total.returnBatches);
    }

    /** Polls for the result of a worker that has just been woken, while such results come quickly. */
    private boolean awaitQuickResult() {
        Lane lane = justWoken;
        if (lane == null || !hasSpareCore) {
            return false;
        }
        if (pause > 0) {
            pause--;
            return false;
        }
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < QUICK_RESULT_NS; Thread.onSpinWait()) {
            if (lane.hasWork()) {
                return true;
            }
        }
        pause = PAUSE_AFTER_MISS;
        return false;
    }

    private static void reportQueue(List<Metric> metrics, String queue, long messages, long batches) {
        metrics.add(Metric.counter("nexq_lane_messages_total", "Messages through the lanes.", messages)
                .with("queue", queue));
        metrics.add(Metric.counter("nexq_lane_batches_total", "Batches through the lanes.", batches)
                .with("queue", queue));
    }

    private final class WorkerConnection implements WorkerProcess {

        final Lane lane;
        final Channel socket;

        /** Null if the worker runs in the front's own process, or in another pid namespace. */
        private final @Nullable ProcessHandle process;

        WorkerConnection(Registration worker, Lane lane, Channel socket) {
            this.lane = lane;
            this.socket = socket;
            process = ProcessHandle.of(worker.pid())
                    .filter(found -> !found.equals(ProcessHandle.current()))
                    .filter(found -> Registration.startOf(found) == worker.startedAtMs())
                    .orElse(null);
        }

        @Override
        public void disconnect() {
            socket.close();
        }

        /** A zombie counts as alive to the JDK, but has no command line. */
        @Override
        public boolean isRunning() {
            return process != null
                    && process.isAlive()
                    && process.info().commandLine().isPresent();
        }

        @Override
        public boolean kill() {
            return process != null && process.destroyForcibly();
        }

        @Override
        public void release() {
            ofReleased = ofReleased.plus(lane);
            lane.close();
            all.remove(this);
        }
    }
}
