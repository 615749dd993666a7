package org.nexq.client;

import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.client.ClientLink;
import org.nexq.internal.client.WebSocketLink;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.Credentials;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** One connection, its socket and its calls in flight. Its methods run on the clients' thread. */
final class ClientSession implements ClientLink.Receiver {
    /** Pushes that nobody takes are dropped beyond this, the oldest first. */
    private static final int MAX_PUSHES = 65_536;

    /** Where to connect, and how. */
    record Target(
            Game game,
            InetSocketAddress address,
            int virtualPort,
            @Nullable SslContext tls,
            @Nullable Credentials credentials,
            Duration timeout,
            Duration closeAfter) {
        String name() {
            return NetUtil.toSocketAddressString(address);
        }
    }

    /** What the handshake settled. */
    record Established(ClientSession session, int minorVersion, InetSocketAddress localAddress) {}

    /** Frames a request once its call id is known. */
    @FunctionalInterface
    interface Request {
        RmcWriter write(RmcWriter writer, int callId);
    }

    final Target target;
    final BlockingQueue<ReceivedPush> pushes = new LinkedBlockingQueue<>(MAX_PUSHES);
    final AtomicLong strayReplies = new AtomicLong();
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private final CompletableFuture<Established> established;
    private final ClientLoop loop;
    private final Address server;
    private final ClientLink link;
    private final Connection connection;
    private final Map<Integer, CompletableFuture<byte[]>> calls = new HashMap<>();
    private int nextCallId = 1;
    private @Nullable String endReason;

    private ClientSession(Target target, CompletableFuture<Established> established) throws IOException {
        this.target = target;
        this.established = established;
        server = Address.of(target.address());
        link = target.game().dialect().version() == Dialect.Version.LITE
                ? new WebSocketLink(ClientLoop.THREAD, target.address(), target.tls(), this)
                : ClientLoop.UDP.open(target.address(), null, this);
        loop = ClientLoop.acquire(target.game(), target.closeAfter());
        connection = loop.engine.connect(link, server, target.virtualPort(), target.credentials(), System.nanoTime());
        loop.sessions.put(connection, this);
        onTimeout(established, () -> abort(silence()));
        loop.turnSoon();
    }

    /** Starts to connect, from any thread. */
    static CompletableFuture<Established> open(Target target) {
        var established = new CompletableFuture<Established>();
        ClientLoop.THREAD.execute(() -> {
            try {
                new ClientSession(target, established);
            } catch (IOException | RuntimeException e) {
                established.completeExceptionally(
                        new NexClientException("Cannot connect to " + target.name() + ": " + e.getMessage() + ".", e));
            }
        });
        return established;
    }

    /** Sends a request. Without a future to complete, no reply is waited for. */
    void send(Request request, @Nullable CompletableFuture<byte[]> reply) {
        int callId = nextCallId++;
        RmcWriter message = request.write(loop.writer, callId);
        boolean accepted = connection.send(message.array(), 0, message.length(), 0);
        loop.turnSoon();
        if (reply == null) {
            return;
        }
        if (!accepted) {
            reply.completeExceptionally(failure());
            return;
        }
        calls.put(callId, reply);
        onTimeout(reply, () -> {
            calls.remove(callId);
            reply.completeExceptionally(new NexClientException("No reply from " + target.name() + " within "
                    + target.timeout().toMillis() + " ms."));
        });
    }

    void disconnect() {
        noteEndReason("it was closed");
        connection.close(CloseCause.DISCONNECTED);
        loop.turnSoon();
    }

    /** Ends without telling the server. */
    void abort(String reason) {
        noteEndReason(reason);
        connection.abort(CloseCause.LINK_CLOSED);
        loop.turnSoon();
    }

    @Override
    public void onBytes(byte[] bytes, int length) {
        boolean understood = loop.engine.receive(link, server, bytes, 0, length, System.nanoTime());
        if (!understood && link instanceof WebSocketLink) {
            abort("the server does not speak PRUDP Lite");
        }
        loop.turnSoon();
    }

    @Override
    public void onFailure(String reason) {
        abort(reason);
    }

    void onConnect(Connection connected) {
        established.complete(new Established(this, connected.minorVersion(), link.localAddress()));
    }

    void onMessage(RmcMessage message) {
        if (message.kind() == RmcMessage.Kind.REQUEST) {
            var push = new ReceivedPush(message);
            while (!pushes.offer(push)) {
                pushes.poll();
            }
            return;
        }
        CompletableFuture<byte[]> reply = calls.remove(message.callId());
        if (reply == null) {
            strayReplies.incrementAndGet();
        } else if (message.kind() == RmcMessage.Kind.SUCCESS) {
            reply.complete(message.body());
        } else {
            reply.completeExceptionally(new NexException(new ResultCode(message.errorCode())));
        }
    }

    void onClose(CloseCause reason) {
        noteEndReason(
                switch (reason) {
                    case DISCONNECTED -> "the server closed it";
                    case TIMEOUT -> established.isDone() ? "the server fell silent" : silence();
                    default -> reason.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                });
        // The engine is in the middle of its turn, and may still have a last packet for the socket.
        ClientLoop.THREAD.execute(() -> {
            loop.engine.linkClosed(link);
            loop.turnSoon();
            loop.release();
            link.close();
            NexClientException failure = failure();
            ended.complete(null);
            established.completeExceptionally(failure);
            List.copyOf(calls.values()).forEach(reply -> reply.completeExceptionally(failure));
            calls.clear();
        });
    }

    private void onTimeout(CompletableFuture<?> awaited, Runnable action) {
        Future<?> timer = ClientLoop.THREAD.schedule(action, target.timeout().toNanos(), TimeUnit.NANOSECONDS);
        awaited.whenComplete((result, thrown) -> timer.cancel(false));
    }

    private void noteEndReason(String reason) {
        if (endReason == null) {
            endReason = reason;
        }
    }

    /** A server does not answer what it cannot verify. */
    private String silence() {
        return target.credentials() == null
                ? "no answer; the access key or the dialect may be wrong"
                : "no answer; the server may have refused the ticket";
    }

    private NexClientException failure() {
        String what = established.isDone() ? "Lost the connection to " : "Cannot connect to ";
        return new NexClientException(
                what + target.name() + ": " + (endReason == null ? "too much is unsent" : endReason) + ".");
    }
}
