package org.nexq.internal.python;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.nexq.internal.envelope.ToWorker;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;

/**
 * A script's process. A frame on its standard input or output is a length, a kind, a tag and a body, all little-endian.
 * What the script prints goes to the log.
 */
final class Interpreter {
    /** {@code nexq_bridge.py} has the same numbers, and the layout of each body. */
    enum Kind {
        START,
        READY,
        CALL,
        RESULT,
        CANCEL,
        CLOSE,
        PUSH,
        KICK,
        SEAL,
        SEALED,
        HEARTBEAT
    }

    interface Listener {
        void onFrame(Kind kind, long tag, ByteBuffer body) throws IOException, InterruptedException;

        /** It has ended or frozen, though nobody had told it to stop. */
        void onLost(String how);
    }

    private static final int HEADER_BYTES = Integer.BYTES + 1 + Long.BYTES;
    private static final Duration EXIT_TIME = Duration.ofSeconds(1);

    private final CompletableFuture<Process> process = new CompletableFuture<>();
    private final Logger log;
    private final Listener listener;
    private volatile long heardNs = System.nanoTime();
    private volatile Duration maxSilence;
    private volatile boolean stopping;

    /** {@code startTime} is the longest silence until it is ready. */
    Interpreter(Supplier<Process> start, Logger log, Duration startTime, Listener listener) {
        this.log = log;
        this.listener = listener;
        maxSilence = startTime;
        Threads.startDaemon("python-output", () -> relayOutput(start));
    }

    static ByteBuffer body(int bytes) {
        return ByteBuffer.allocate(HEADER_BYTES + bytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(HEADER_BYTES);
    }

    /**
     * Starts reading frames, or throws a {@link Failure} if the process could not be started. {@code freezeTime} is the
     * longest silence once the script is ready.
     */
    void watch(Duration freezeTime) {
        Process started = started();
        Threads.startDaemon("python-frames", () -> readFrames(started, freezeTime));
        Threads.startDaemon("python-watch", () -> awaitFreeze(started));
    }

    /** Takes a full {@link #body}. */
    synchronized void send(Kind kind, long tag, ByteBuffer body) throws IOException {
        body.putInt(0, body.capacity() - HEADER_BYTES)
                .put(Integer.BYTES, (byte) kind.ordinal())
                .putLong(Integer.BYTES + 1, tag);
        OutputStream input = started().getOutputStream();
        input.write(body.array(), body.arrayOffset(), body.capacity());
        input.flush();
    }

    /** The end of its input interrupts the script as Ctrl-C would. It gets most of the worker's time to exit. */
    void stop(Duration shutdownTime) throws IOException, InterruptedException {
        stopping = true;
        try {
            started().getOutputStream().close();
            started()
                    .waitFor(
                            Math.min(shutdownTime.toMillis(), ToWorker.Exit.GRACE.toMillis()) * 4 / 5,
                            TimeUnit.MILLISECONDS);
        } finally {
            started().destroyForcibly();
        }
    }

    private Process started() {
        try {
            return process.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Failure failure ? failure : e;
        }
    }

    /**
     * Starts the process and logs its output. The process is killed when the thread that started it ends, so this
     * thread stays until the process exits.
     */
    private void relayOutput(Supplier<Process> start) {
        try {
            process.complete(start.get());
            started().errorReader(StandardCharsets.UTF_8).lines().forEach(line -> log.info("{}", line));
            started().onExit().join();
        } catch (RuntimeException e) {
            process.completeExceptionally(e);
        }
    }

    private void readFrames(Process started, Duration freezeTime) {
        try (DataInputStream in = new DataInputStream(started.getInputStream())) {
            while (true) {
                byte[] body = new byte[Integer.reverseBytes(in.readInt())];
                Kind kind = Kind.values()[in.readByte()];
                long tag = Long.reverseBytes(in.readLong());
                in.readFully(body);
                heardNs = Long.MAX_VALUE;
                listener.onFrame(kind, tag, ByteBuffer.wrap(body).order(ByteOrder.LITTLE_ENDIAN));
                heardNs = System.nanoTime();
                maxSilence = kind == Kind.READY ? freezeTime : maxSilence;
            }
        } catch (EOFException e) {
            lose(started, "has ended");
        } catch (IOException | InterruptedException | RuntimeException e) {
            lose(started, "cannot be served (" + e + ")");
        }
    }

    private void awaitFreeze(Process started) {
        while (started.isAlive()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
            if (heardNs < System.nanoTime() - maxSilence.toNanos()) {
                lose(started, "has been silent for " + maxSilence.toSeconds() + " s");
            }
        }
    }

    /** On SIGTERM the script prints where it is. */
    private void lose(Process started, String how) {
        if (!stopping) {
            stopping = true;
            started.toHandle().destroy();
            started.onExit()
                    .completeOnTimeout(started, EXIT_TIME.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            started.toHandle().destroyForcibly();
            listener.onLost(how);
        }
    }
}
