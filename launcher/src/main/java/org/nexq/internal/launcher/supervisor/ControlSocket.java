package org.nexq.internal.launcher.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The claim of {@code run}, {@code dev} or a lone {@code front} to a state directory, and the socket on which it takes
 * {@link ControlRequest}s. Only the directory's owner can reach it, so each connection simply gets a thread.
 */
public final class ControlSocket implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ControlSocket.class);
    private static final long ACCEPT_RETRY_NS = 100_000_000;

    private final StateDirectory state;
    private final RoleLock lock;
    private final boolean inherited;
    private volatile ServerSocketChannel listener;
    private final AtomicInteger answering = new AtomicInteger();

    private ControlSocket(StateDirectory state, RoleLock lock, ServerSocketChannel listener, boolean inherited) {
        this.inherited = inherited;
        this.state = state;
        this.lock = lock;
        this.listener = listener;
    }

    /** Locks the directory and binds the socket. Requests wait until {@link #serve} is called. */
    public static ControlSocket claim(StateDirectory state) {
        RoleLock lock = state.lock("server");
        try {
            return new ControlSocket(state, lock, bind(state), false);
        } catch (Failure e) {
            lock.close();
            throw e;
        }
    }

    /** Takes up the lock and the socket that this process had before its upgrade. */
    public static ControlSocket resume(StateDirectory state) throws IOException {
        return new ControlSocket(
                state,
                state.lock("server"),
                (ServerSocketChannel) Objects.requireNonNull(System.inheritedChannel()),
                true);
    }

    /**
     * Stops accepting, and makes the socket the standard input, which is the only way for a JVM to inherit it. Further
     * commands wait in its backlog.
     */
    void passOn() throws IOException {
        int copy;
        try {
            copy = Posix.LIBC.dup((Integer)
                    Class.forName("sun.nio.ch.SelChImpl").getMethod("getFDVal").invoke(listener));
        } catch (ReflectiveOperationException e) {
            throw new IOException(e);
        }
        closeListener();
        move(copy, 0);
    }

    /** Closing an inherited channel points all three standard streams at /dev/null, so the outputs are put back. */
    private void closeListener() throws IOException {
        if (!inherited) {
            listener.close();
            return;
        }
        int out = Posix.LIBC.dup(1);
        int err = Posix.LIBC.dup(2);
        try {
            listener.close();
        } finally {
            move(out, 1);
            move(err, 2);
        }
    }

    private static void move(int descriptor, int target) {
        Posix.LIBC.dup2(descriptor, target);
        Posix.LIBC.close(descriptor);
    }

    /** Undoes {@link #passOn}. */
    void reopen(Function<ControlRequest, CompletableFuture<?>> handler) {
        if (!listener.isOpen()) {
            listener = bind(state);
            serve(handler);
        }
    }

    private static ServerSocketChannel bind(StateDirectory state) {
        try {
            Files.deleteIfExists(state.controlSocket());
            return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(state.controlSocket()));
        } catch (IOException e) {
            throw Failure.runtime("Cannot open the control socket in " + state, e);
        }
    }

    /** Whether a command is connected. */
    boolean isAnswering() {
        return answering.get() > 0;
    }

    /** Answers each request with the value of its future, or with the {@link Failure} that it ends in. */
    public void serve(Function<ControlRequest, CompletableFuture<?>> handler) {
        Threads.startDaemon("control", () -> {
            while (listener.isOpen()) {
                try {
                    SocketChannel connection = listener.accept();
                    answering.incrementAndGet();
                    Threads.startDaemon("control-connection", () -> {
                        try {
                            answer(connection, handler);
                        } finally {
                            answering.decrementAndGet();
                        }
                    });
                } catch (IOException e) {
                    LockSupport.parkNanos(ACCEPT_RETRY_NS);
                }
            }
        });
    }

    /** Leaves open the connections that wait for the process to end. */
    @Override
    public void close() {
        try (lock) {
            closeListener();
            Files.deleteIfExists(state.controlSocket());
        } catch (IOException e) {
            LOG.debug("Cannot remove the control socket", e);
        }
    }

    private static void answer(SocketChannel connection, Function<ControlRequest, CompletableFuture<?>> handler) {
        try (connection;
                var lines = new BufferedReader(Channels.newReader(connection, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Channels.newOutputStream(connection).write(reply(line, handler));
            }
        } catch (IOException e) {
            LOG.debug("A command left before its answer: {}", e.toString());
        }
    }

    private static byte[] reply(String line, Function<ControlRequest, CompletableFuture<?>> handler) {
        try {
            return ControlProtocol.ok(
                    handler.apply(ControlProtocol.request(line)).join());
        } catch (Failure | CompletionException e) {
            return ControlProtocol.error(e);
        }
    }
}
