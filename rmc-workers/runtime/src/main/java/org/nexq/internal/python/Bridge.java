package org.nexq.internal.python;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.config.WorkersConfig;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.engine.call.ApiViews;
import org.nexq.internal.engine.call.HandlerScope;
import org.nexq.internal.engine.call.PluginServices;
import org.nexq.internal.engine.call.WorkerEnvironment;
import org.nexq.internal.envelope.Audience;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;
import org.nexq.internal.rmc.DeliveryClass;
import org.nexq.model.Dialect;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.slf4j.Logger;

/**
 * Passes calls to a script's interpreter, and carries out the script's requests. Each call holds a handler thread until
 * its result comes.
 */
final class Bridge implements Interpreter.Listener {
    private static final int PEER_BYTES = 2 * Long.BYTES + Short.BYTES + 4 * Byte.BYTES;

    private record PendingCall(int slot, CompletableFuture<ByteBuffer> result) {}

    /** {@code nexq_bridge.py} reads it. */
    private record Start(
            Map<String, String> sources,
            List<ScriptImage.ScriptMethod> methods,
            boolean stateless,
            String host,
            int authPort,
            int securePort) {}

    private final String name;
    private final @Nullable KnownPlayers players;
    private final Logger log;
    private final PluginServices services;
    private final WorkerEnvironment environment;
    private final Map<Long, PendingCall> pending = new ConcurrentHashMap<>();
    private final AtomicLong tags = new AtomicLong();
    private final CompletableFuture<Void> ready = new CompletableFuture<>();
    private volatile @Nullable Interpreter interpreter;

    /** {@code players} is null for a stateless script. */
    Bridge(String name, @Nullable KnownPlayers players, Logger log, PluginServices services) {
        this.name = name;
        this.players = players;
        this.log = log;
        this.services = services;
        environment = services.environment();
    }

    /**
     * Starts the interpreter. Only a stateless script is waited for: a script with state has an exclusive pool, whose
     * worker starts its plugins on the lane thread.
     */
    void start(Supplier<Process> process, ScriptImage image) throws IOException {
        WorkersConfig limits = environment.config().workers();
        Interpreter started = new Interpreter(process, log, limits.startTimeout(), this);
        interpreter = started;
        started.watch(limits.freezeTimeout());
        ListenConfig listen = environment.gameConfig().listen();
        boolean lite = environment.game().dialect().version() == Dialect.Version.LITE;
        byte[] start = ControlProtocol.line(new Start(
                image.sources(),
                image.methods(),
                players == null,
                listen.publicHost(),
                listen.authPort(),
                lite ? listen.authPort() : listen.securePort()));
        started.send(Interpreter.Kind.START, 0, Interpreter.body(start.length).put(start));
        if (players == null) {
            ready.join();
        } else {
            Threads.startDaemon("python-players", players::disconnectThoseKnownBefore);
        }
    }

    void stop() throws IOException, InterruptedException {
        interpreter().stop(environment.config().shutdownTimeout());
    }

    byte[] call(Call call, byte[] request) throws IOException, InterruptedException {
        awaitReady();
        if (players != null) {
            players.markOrRefuse(call);
        }
        ByteBuffer body = describe(ApiViews.peerOf(call.caller()), 2 * Short.BYTES + request.length);
        return ask(
                Interpreter.Kind.CALL,
                body.putShort((short) call.protocolId())
                        .putShort((short) call.methodId())
                        .put(request),
                services.slot());
    }

    /** A failure is not passed on, since the event would then be repeated. */
    void close(Peer peer) throws IOException, InterruptedException {
        awaitReady();
        if (players != null) {
            players.forget(peer.connection());
        }
        try {
            ask(Interpreter.Kind.CLOSE, describe(peer, 0), HandlerScope.NO_SLOT);
        } catch (NexException e) {
            log.debug("A logout ended in {}.", e.result());
        }
    }

    @Override
    public void onFrame(Interpreter.Kind kind, long tag, ByteBuffer body) throws IOException, InterruptedException {
        PendingCall call = pending.get(tag);
        switch (kind) {
            case READY -> ready.complete(null);
            case RESULT -> Objects.requireNonNull(pending.remove(tag)).result.complete(body);
            case PUSH -> push(call == null ? HandlerScope.NO_SLOT : call.slot, body);
            case KICK -> environment.front().apply(List.of(new Effect.Disconnect(body.getLong(), false)));
            case SEAL -> seal(body.getLong(), rest(body));
            default -> {}
        }
    }

    /** The front fails the calls that had started, gives the others to another worker, and has this one replaced. */
    @Override
    public void onLost(String how) {
        log.error("The interpreter of python.{} {}, so its worker exits.", name, how);
        Logging.flush();
        Runtime.getRuntime().halt(Failure.RUNTIME);
    }

    private void awaitReady() throws InterruptedException {
        try {
            ready.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    private ByteBuffer describe(Peer peer, int moreBytes) {
        byte[] address = peer.address().getAddress().getAddress();
        return Interpreter.body(PEER_BYTES + address.length + moreBytes)
                .putLong(peer.connection())
                .putLong(peer.pid())
                .putShort((short) peer.address().getPort())
                .put((byte) peer.virtualPort())
                .put((byte) (peer.endpoint() == Endpoint.SECURE ? 1 : 0))
                .put((byte) (environment.game().hasStructureHeaders(peer.minorVersion()) ? 1 : 0))
                .put((byte) address.length)
                .put(address);
    }

    /**
     * Sends a frame and waits for its result. At the deadline it cancels the script's task, but still waits for that
     * task to end, so that the connection's next call cannot overlap it.
     */
    private byte[] ask(Interpreter.Kind kind, ByteBuffer body, int slot) throws IOException {
        long tag = tags.incrementAndGet();
        PendingCall call = new PendingCall(slot, new CompletableFuture<>());
        pending.put(tag, call);
        try {
            interpreter().send(kind, tag, body);
            call.result.get();
        } catch (InterruptedException deadline) {
            interpreter().send(Interpreter.Kind.CANCEL, tag, Interpreter.body(0));
        } catch (IOException | ExecutionException e) {
            log.debug("The interpreter has gone, and this worker is about to.", e);
        }
        ByteBuffer result = call.result.join();
        int code = result.getInt();
        byte[] rest = rest(result);
        if (code == 0) {
            return rest;
        }
        if (rest.length > 0) {
            log.error("The script raised an exception", Logging.block(new String(rest, StandardCharsets.UTF_8)));
        }
        throw new NexException(new ResultCode(code));
    }

    private void push(int slot, ByteBuffer body) throws InterruptedException {
        var push = new Effect.Push(
                new Audience.OneConnection(body.getLong()),
                Short.toUnsignedInt(body.getShort()),
                body.getInt(),
                "",
                "",
                rest(body),
                null,
                DeliveryClass.RELIABLE,
                name,
                0);
        if (push.body().length > environment.config().limits().replySize()) {
            log.error("Dropped a push of {} bytes, which is over limits.reply-size.", push.body().length);
        } else if (slot == HandlerScope.NO_SLOT) {
            environment.front().apply(List.of(push));
        } else {
            environment.front().applyFor(slot, List.of(push));
        }
    }

    private void seal(long pid, byte[] sessionKey) throws IOException {
        ByteBuffer answer;
        try {
            byte[] ticket = services.sealTicket(pid, sessionKey);
            answer = Interpreter.body(Integer.BYTES + ticket.length).putInt(0).put(ticket);
        } catch (NexException refused) {
            answer = Interpreter.body(Integer.BYTES).putInt(refused.result().code());
        } catch (IllegalArgumentException noSuchPid) {
            answer = Interpreter.body(Integer.BYTES).putInt(ResultCode.CORE_INVALID_ARGUMENT.code());
        }
        interpreter().send(Interpreter.Kind.SEALED, 0, answer);
    }

    private Interpreter interpreter() {
        return Objects.requireNonNull(interpreter);
    }

    private static byte[] rest(ByteBuffer body) {
        byte[] rest = new byte[body.remaining()];
        body.get(rest);
        return rest;
    }
}
