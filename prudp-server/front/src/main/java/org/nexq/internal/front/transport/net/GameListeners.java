package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.IoEventLoop;
import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.config.ListenConfig;
import org.nexq.internal.config.Units;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.limit.SharedLimit;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.prudp.ConnectionListener;
import org.nexq.internal.prudp.Link;
import org.nexq.internal.prudp.Link.Role;
import org.nexq.internal.prudp.PrudpServer;
import org.nexq.internal.status.Metric;
import org.nexq.model.Dialect;

/** One game's sockets and its protocol core. */
public final class GameListeners {
    /** Below this a thousand clients that call at once can overflow a socket. */
    private static final int SMALL_BUFFER_BYTES = 1 << 20;

    /** The game's parts of the limits that all games share. */
    record Parts(SharedLimit connections, SharedLimit buffers, SharedLimit sockets, SharedLimit socketBuffers) {}

    private final Network network;
    private final Config config;
    private final LimitsConfig limits;
    private final GameConfig game;
    private final ListenConfig listen;
    private final Parts parts;

    private final IoEventLoop loop;
    private final PrudpServer server;
    private final SocketFaults faults;
    private final List<UdpSocket> udpSockets = new ArrayList<>();
    private final LiteLinks liteLinks;
    private final SocketBuffers socketBuffers;
    private @Nullable TcpListeners tcp;
    private final List<Link> udpLinks = new ArrayList<>();
    private final List<Runnable> adopted = new ArrayList<>();
    private @Nullable Channel hppListener;
    private @Nullable Channel liteListener;
    private volatile boolean hppPaused;

    GameListeners(
            Network network,
            Config config,
            GameConfig game,
            Parts parts,
            byte[] serverSecret,
            ConnectionListener listener,
            FailureSample failures) {
        faults = new SocketFaults(failures);
        this.network = network;
        this.config = config;
        this.game = game;
        this.parts = parts;
        limits = config.limits();
        listen = game.listen();

        loop = network.eventLoop();
        server = CoreSettings.newServer(game, limits, serverSecret, listener);
        server.share(parts.connections(), parts.buffers());
        liteLinks = new LiteLinks(loop, server);
        socketBuffers = new SocketBuffers(limits.bufferBytes(), parts.socketBuffers());
    }

    public PrudpServer server() {
        return server;
    }

    public FailureSample failures() {
        return faults.sample;
    }

    public List<Metric> metrics() {
        long kernelDrops = udpSockets.stream().mapToLong(UdpSocket::kernelDrops).sum();
        return NetworkMetrics.of(
                server, faults, tcp == null ? 0 : tcp.openSockets(), socketBuffers.bytes(), kernelDrops);
    }

    /** Closes every PRUDP connection, once what is queued for it has been acknowledged. */
    public void closeConnections() {
        server.snapshot().forEach(connection -> connection.close(CloseCause.SHUTDOWN));
    }

    /** Runs the core's timers, then sends all that this turn has produced. */
    void finishTurn(long nowNs, boolean tcpRuns) {
        server.tick(nowNs);
        server.flush(nowNs);
        for (int i = 0; i < udpSockets.size(); i++) {
            udpSockets.get(i).flush();
        }
        if (tcpRuns) {
            liteLinks.flush();
        }
    }

    /** Refuses new connections and sockets. Those that are open go on. */
    void stopAccepting() {
        server.setAccepting(false);
        if (tcp != null) {
            tcp.stopAccepting();
        }
    }

    void close() {
        udpSockets.forEach(UdpSocket::close);
    }

    /** While it is paused, new HPP clients wait in the backlog, and each reply ends its socket. */
    public void setHppPaused(boolean paused) {
        hppPaused = paused;
        if (hppListener != null) {
            hppListener.config().setAutoRead(!paused);
        }
    }

    public void setWebSocketsPaused(boolean paused) {
        if (liteListener != null) {
            liteListener.config().setAutoRead(!paused);
        }
    }

    /** Whether a socket has been accepted and has yet to get its first answer. */
    public boolean hasNewSockets() {
        return tcp != null
                && tcp.sockets().stream()
                        .map(socket -> socket.pipeline().get(HttpSocket.class))
                        .anyMatch(handler -> handler == null || handler.isNew());
    }

    /**
     * Sends the WebSockets and the core's connections, and returns those in their order. The TCP threads must be
     * paused.
     */
    public List<Connection> save(HandoverSocket next) {
        IdentityHashMap<Link, Integer> numbers = new IdentityHashMap<>();
        udpLinks.forEach(link -> numbers.put(link, numbers.size()));
        List<Channel> sockets = new ArrayList<>();
        List<WebSocket.Saved> saved = new ArrayList<>();
        for (Channel socket : tcp == null ? List.<Channel>of() : tcp.sockets()) {
            WebSocket handler = socket.pipeline().get(WebSocket.class);
            if (handler != null && handler.link() != null && socket.isActive()) {
                numbers.put(Objects.requireNonNull(handler.link()), numbers.size());
                sockets.add(socket);
                saved.add(handler.save(socket));
            }
        }
        next.send(new EnvelopeWriter().list(saved, EnvelopeWriter::value).toByteArray());
        sockets.forEach(socket -> next.sendDescriptor(Descriptors.of(socket)));
        return server.save(next::send, link -> numbers.getOrDefault(link, -1));
    }

    /** Reads what {@link #save} sends. Nothing is sent or read before {@link #resume}. */
    public List<Connection> load(HandoverSocket previous) {
        List<Link> links = new ArrayList<>(udpLinks);
        for (WebSocket.Saved saved : previous.receiveEnvelope().list(in -> in.value(WebSocket.Saved.class))) {
            Channel socket = tcp().adopt(previous.receiveDescriptor(), saved.player());
            WebSocket handler = newWebSocket();
            links.add(handler.adopt(socket, saved));
            socket.pipeline().addLast(new ChannelInitializer<>() {
                @Override
                protected void initChannel(Channel registered) {
                    handler.resume(registered, saved);
                }
            });
            adopted.add(() -> tcp().register(socket));
        }
        Link closed = (to, bytes, offset, length) -> {};
        List<Connection> connections =
                server.load(previous::receive, number -> number < 0 ? closed : links.get(number));
        server.linkClosed(closed);
        return connections;
    }

    void resume() {
        adopted.forEach(Runnable::run);
        adopted.clear();
    }

    /** Lets go of the sockets that another front now serves. */
    void abandon() {
        close();
        if (tcp != null) {
            tcp.abandon();
        }
    }

    public void bind(StateDirectory directory, byte[] serverSecret, Consumer<HppExchange> onHpp) {
        if (game.game().dialect().version() == Dialect.Version.LITE) {
            bindLite(directory);
        } else {
            bindPrudp("auth-port", listen.authPort(), Role.AUTH);
            bindPrudp("secure-port", listen.securePort(), Role.SECURE);
            warnOfSmallBuffer(udpSockets.get(0).receiveBufferBytes());
        }
        listen.hppPort().ifPresent(port -> bindHpp(port, directory, onHpp));
        config.objectPort(game).ifPresent(port -> {
            if (network.claimForFiles(address(port))) {
                bindFiles(port, directory, network.fileServer(directory, serverSecret));
            }
        });
        listen.healthPort().ifPresent(port -> {
            UdpSocket socket = bindUdp("health-port", port, SMALL_BUFFER_BYTES);
            socket.start(new HealthEcho(socket, faults));
        });
    }

    private void bindPrudp(String key, int port, Role role) {
        UdpSocket socket = bindUdp(key, port, listen.socketBuffer());
        UdpLink link = new UdpLink(socket, role, server);
        udpLinks.add(link);
        socket.start(link);
    }

    private void bindLite(StateDirectory directory) {
        SslContext tls = listen.tls() ? tls(directory) : null;
        liteListener = bindTcp("auth-port", listen.authPort(), tls, this::newWebSocket);
    }

    private WebSocket newWebSocket() {
        return new WebSocket(limits, faults, liteLinks, socketBuffers);
    }

    private void bindHpp(int port, StateDirectory directory, Consumer<HppExchange> listener) {
        byte[] key;
        try {
            key = HppSocket.signingKey(game.game().accessKey());
        } catch (IllegalArgumentException e) {
            throw Failure.usage("listen.hpp-port needs a game.access-key in hexadecimal, as HPP signs with its bytes.");
        }
        Consumer<HppExchange> toLoop = exchange -> loop.execute(() -> listener.accept(exchange));
        SslContext tls = listen.isHttps() ? tls(directory) : null;
        hppListener = bindTcp(
                "hpp-port",
                port,
                tls,
                () -> new HppSocket(limits, faults, key, socketBuffers, toLoop, () -> !hppPaused));
    }

    /** Its sockets are counted apart, so that transfers keep nobody from logging in. */
    private void bindFiles(int port, StateDirectory directory, FileServer files) {
        var listeners = new TcpListeners(
                network.listening(), files.threads, limits, SharedLimit.alone(), listen.proxyProtocol(), faults);
        try {
            files.add(listeners);
            listeners.bind(
                    address(port),
                    listen.isHttps() ? tls(directory) : null,
                    () -> new FileSocket(files, limits, faults));
        } catch (IOException e) {
            throw cannotListen("TCP", "object-port", port, e);
        }
    }

    private SslContext tls(StateDirectory directory) {
        Path chain = listen.certificate();
        Path key = listen.privateKey();
        Certificates certificates = chain == null || key == null
                ? SelfSignedCertificate.obtain(directory.subdirectory(config.tlsDirectory(game)), listen.publicHost())
                : Certificates.read(chain, key);
        if (listen.legacyTls() && !certificates.key().getAlgorithm().equals("RSA")) {
            throw Failure.usage(
                    "listen.legacy-tls needs a certificate with an RSA key, and " + chain + " has another.");
        }
        return certificates.serverContext(!listen.legacyTls()
                && config.hosted().stream().anyMatch(other -> other.listen().legacyTls()));
    }

    private UdpSocket bindUdp(String key, int port, int bufferBytes) {
        try {
            UdpSocket socket = network.listening().bindUdp(loop, address(port), bufferBytes, faults);
            udpSockets.add(socket);
            return socket;
        } catch (IOException e) {
            throw cannotListen("UDP", key, port, e);
        }
    }

    private TcpListeners tcp() {
        if (tcp == null) {
            tcp = new TcpListeners(
                    network.listening(), network.tcpThreads(), limits, parts.sockets(), listen.proxyProtocol(), faults);
        }
        return tcp;
    }

    private Channel bindTcp(String key, int port, @Nullable SslContext tls, Supplier<ChannelHandler> handlers) {
        try {
            return tcp().bind(address(port), tls, handlers);
        } catch (IOException e) {
            throw cannotListen("TCP", key, port, e);
        }
    }

    private InetSocketAddress address(int port) {
        return new InetSocketAddress(listen.address(), port);
    }

    private Failure cannotListen(String protocol, String key, int port, IOException cause) {

        return Failure.runtime("Cannot listen on %s port %d of %s (listen.%s): %s."
                .formatted(protocol, port, listen.host(), key, ListeningSockets.reasonOf(cause)));
    }

    private void warnOfSmallBuffer(int grantedBytes) {
        if (grantedBytes < Math.min(SMALL_BUFFER_BYTES, listen.socketBuffer()) && !listen.isLoopback()) {
            game.logger(Network.class.getName())
                    .warn(
                            "The kernel grants UDP sockets only {} of buffer, so a burst may be dropped."
                                    + " Raise net.core.rmem_max and net.core.wmem_max to {}.",
                            Units.formatBytes(grantedBytes),
                            listen.socketBuffer());
        }
    }
}
