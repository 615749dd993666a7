package org.nexq.internal.front.control;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.handler.codec.LineBasedFrameDecoder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.front.transport.net.Descriptors;
import org.nexq.internal.front.transport.net.IoTransport;
import org.nexq.internal.front.transport.net.Network;
import org.nexq.internal.process.Failure;
import org.nexq.internal.router.workers.WorkerHandle;

/** The front's Unix socket, and the connections of commands and workers to it. */
public final class ControlSockets implements AutoCloseable {
    private static final int MAX_REQUEST_BYTES = 4 << 20;

    private final Network network;
    private final EventLoopGroup loop;
    private final Supplier<ControlHandler> handlers;
    private final Set<Channel> connections = new LinkedHashSet<>();
    private @Nullable Channel listener;
    private @Nullable Path path;

    public ControlSockets(Network network, Supplier<ControlHandler> handlers) {
        this.network = network;
        loop = network.eventLoop();
        this.handlers = handlers;
    }

    public void listen(Path socket) throws IOException {
        Files.deleteIfExists(socket);
        IoTransport transport = network.listening().transport();
        ChannelFuture bound = bootstrap(transport::newDomainServer).bind(transport.domainAddress(socket));
        while (!bound.isDone()) {
            network.poll(0);
        }
        if (!bound.isSuccess()) {
            throw Failure.runtime("Cannot listen on " + socket, bound.cause());
        }
        listener = bound.channel();
        path = socket;
    }

    /**
     * The sockets to pass to the next front, so that no request goes unanswered: the listener first, and then every
     * command's connection other than {@code except}.
     */
    public List<Channel> toPass(Channel except) {
        return Stream.concat(
                        Stream.ofNullable(listener),
                        connections.stream()
                                .filter(socket -> socket != except
                                        && socket.isActive()
                                        && socket.pipeline()
                                                .get(ControlHandler.class)
                                                .takesRequests()))
                .toList();
    }

    /**
     * Listens on the previous front's socket in place of its own, and serves the commands that were connected to it.
     */
    public void adopt(List<Integer> passed, Path socket) throws IOException {
        close();
        listener = bootstrap(() -> new EpollServerDomainSocketChannel(passed.get(0)))
                .register()
                .channel();
        // Netty does not know that it is bound already.
        listener.read();
        path = socket;
        for (int descriptor : passed.subList(1, passed.size())) {
            loop.register(serveRequests(new EpollDomainSocketChannel(descriptor)));
        }
    }

    public void adopt(Channel socket, WorkerHandle worker) {
        track(socket).pipeline().addLast(handlers.get().attachedTo(worker));
        loop.register(socket);
    }

    /** Lets go of the sockets that another front now serves, and leaves the file to it. */
    public void abandon() {
        Stream.concat(Stream.ofNullable(listener), connections.stream()).forEach(Descriptors::close);
    }

    @Override
    public void close() throws IOException {
        if (listener != null && path != null) {
            listener.close();
            Files.deleteIfExists(path);
        }
    }

    private ServerBootstrap bootstrap(ChannelFactory<ServerChannel> listeners) {
        return new ServerBootstrap().group(loop).channelFactory(listeners).childHandler(new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel socket) {
                serveRequests(socket);
            }
        });
    }

    private Channel serveRequests(Channel socket) {
        track(socket).pipeline().addLast(new LineBasedFrameDecoder(MAX_REQUEST_BYTES), handlers.get());
        return socket;
    }

    private Channel track(Channel socket) {
        connections.add(socket);
        socket.closeFuture().addListener(closed -> connections.remove(socket));
        return socket;
    }
}
