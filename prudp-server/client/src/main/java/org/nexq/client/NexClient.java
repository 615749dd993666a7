package org.nexq.client;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.nexq.internal.prudp.Credentials;
import org.nexq.model.Encoding;
import org.nexq.model.Game;
import org.nexq.model.NexException;

/**
 * A connection to a server, in any dialect. Any thread may use it, and thousands fit in one JVM, since they share one
 * daemon thread.
 *
 * <pre>{@code
 * try (NexClient client = NexClient.to(game, address).login("demo", "demo")) {
 *     byte[] reply = client.call(150, 1, new NexWriter(client.encoding()).string("Ada").toByteArray());
 * }
 * }</pre>
 */
public final class NexClient implements AutoCloseable {
    private final ClientSession session;
    private final Game game;
    private final boolean structureHeaders;
    private final InetSocketAddress localAddress;

    private NexClient(ClientSession.Established established) {
        session = established.session();
        game = session.target.game();
        structureHeaders = game.hasStructureHeaders(established.minorVersion());
        localAddress = established.localAddress();
    }

    /** Returns a connector for a game's authentication server, which can also log in through it. */
    public static Connector to(Game game, InetSocketAddress authServer) {
        return new Connector(game, authServer);
    }

    static NexClient open(ClientSession.Target target) {
        return new NexClient(await(ClientSession.open(target)));
    }

    /**
     * Calls a method and returns its encoded results.
     *
     * @throws NexException if the server answers with an error
     * @throws NexClientException if no answer comes
     */
    public byte[] call(int protocol, int method, byte[] parameters) {
        return await(callAsync(protocol, method, parameters));
    }

    /**
     * As {@link #call(int, int, byte[])}, for a game with verbose RMC. The method's name is the one on the wire, such
     * as {@code Greeter::Greet}.
     */
    public byte[] call(String protocol, String method, byte[] parameters) {
        requireFormat(Game.RmcFormat.VERBOSE);
        byte[] body = parameters.clone();
        return await(submit((writer, callId) -> writer.request(protocol, method, callId, body, 0, body.length)));
    }

    /**
     * Starts a call. Calls leave in the order in which they were started. The future completes on the clients' thread,
     * so what is chained to it must not block.
     */
    public CompletableFuture<byte[]> callAsync(int protocol, int method, byte[] parameters) {
        return submit(request(protocol, method, parameters));
    }

    /** Calls a method that has no reply. */
    public void send(int protocol, int method, byte[] parameters) {
        ClientSession.Request request = request(protocol, method, parameters);
        ClientLoop.THREAD.execute(() -> session.send(request, null));
    }

    /**
     * Takes the oldest push, and waits for one if there is none. The newest 65,536 are kept.
     *
     * @throws NexClientException if none comes in time
     */
    public ReceivedPush nextPush(Duration timeout) {
        try {
            ReceivedPush push = session.pushes.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
            if (push == null) {
                throw new NexClientException("No push came within " + timeout.toMillis() + " ms.");
            }
            return push;
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    /** Takes the pushes that have come, oldest first. */
    public List<ReceivedPush> drainPushes() {
        List<ReceivedPush> pushes = new ArrayList<>();
        session.pushes.drainTo(pushes);
        return pushes;
    }

    /** Returns how parameters and results are encoded on this connection. */
    public Encoding encoding() {
        return game.encoding().withStructureHeaders(structureHeaders);
    }

    /** As {@link #encoding()}, for a protocol that may have a NEX version of its own. */
    public Encoding encoding(int protocol) {
        return game.encoding(protocol, structureHeaders);
    }

    /** Returns the pid that logged in, or 0 on the authentication server. */
    public long pid() {
        Credentials credentials = session.target.credentials();
        return credentials == null ? 0 : credentials.pid();
    }

    /** Returns the address of this client's socket. */
    public InetSocketAddress localAddress() {
        return localAddress;
    }

    /** Returns the address of the server. */
    public InetSocketAddress remoteAddress() {
        return session.target.address();
    }

    /** Returns false once either side has ended the connection, or it has timed out. */
    public boolean isOpen() {
        return !session.ended.isDone();
    }

    /** Disconnects, after a few seconds at most for what was sent to be acknowledged. Calls in flight fail. */
    @Override
    public void close() {
        end(session::disconnect);
    }

    /** Closes the socket without telling the server, as a console does that loses power. */
    public void abandon() {
        end(() -> session.abort("it was abandoned"));
    }

    /** Counts the replies that no call was waiting for: second answers, and those that came after a timeout. */
    long strayReplies() {
        return session.strayReplies.get();
    }

    private void end(Runnable how) {
        ClientLoop.THREAD.execute(how);
        if (!ClientLoop.THREAD.inEventLoop()) {
            session.ended.join();
        }
    }

    private ClientSession.Request request(int protocol, int method, byte[] parameters) {
        requireFormat(Game.RmcFormat.PACKED);
        if (protocol < 0 || protocol > 0xFFFF) {
            throw new IllegalArgumentException("A protocol id is from 0 to 65535, not " + protocol + ".");
        }
        byte[] body = parameters.clone();
        return (writer, callId) -> writer.request(protocol, method, callId, body, 0, body.length);
    }

    private CompletableFuture<byte[]> submit(ClientSession.Request request) {
        var reply = new CompletableFuture<byte[]>();
        ClientLoop.THREAD.execute(() -> {
            try {
                session.send(request, reply);
            } catch (RuntimeException e) {
                reply.completeExceptionally(e);
            }
        });
        return reply;
    }

    private void requireFormat(Game.RmcFormat format) {
        if (game.rmcFormat() != format) {
            throw new IllegalStateException(
                    "This game's RMC calls methods by " + (format == Game.RmcFormat.PACKED ? "name." : "id."));
        }
    }

    /** Throws a failure anew, so that its stack is the caller's. */
    private static <T> T await(CompletableFuture<T> future) {
        if (ClientLoop.THREAD.inEventLoop()) {
            throw new IllegalStateException("The clients' own thread cannot wait for a server.");
        }
        try {
            return future.get();
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw cause instanceof NexException error
                    ? new NexException(error.result())
                    : new NexClientException(String.valueOf(cause.getMessage()), cause);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static NexClientException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new NexClientException("Interrupted while waiting for the server.", cause);
    }
}
