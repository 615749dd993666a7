package org.nexq.internal.front.admin;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.nexq.internal.config.Config;
import org.nexq.internal.front.transport.net.ListeningSockets;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.GameListing;
import org.slf4j.LoggerFactory;

/** The admin port. It has a thread of its own, and sees the front only through snapshots. */
public final class AdminServer implements Closeable {
    private static final int MAX_SOCKETS = 256;
    private static final long SOCKET_LIFETIME_S = 10;
    private static final long SNAPSHOT_TIMEOUT_S = 3;
    private static final long SAMPLE_PERIOD_S = 5;

    private final ListeningSockets listening;
    private final EventLoopGroup group;
    private final EventLoop thread;
    private final Set<SocketChannel> sockets = new LinkedHashSet<>();
    private final Supplier<CompletableFuture<FrontStatus>> front;
    private CompletableFuture<FrontStatus> snapshot = CompletableFuture.failedFuture(new IllegalStateException());

    private AdminServer(ListeningSockets listening, Supplier<CompletableFuture<FrontStatus>> front) {
        this.listening = listening;
        group = new MultiThreadIoEventLoopGroup(
                1,
                new DefaultThreadFactory("nexq-admin", true),
                listening.transport().ioHandlers());
        thread = group.next();
        this.front = front;
    }

    /**
     * Serves {@code listen.admin-port}, unless it is off.
     *
     * @param front asks the event loop, from another thread, for a detailed snapshot
     * @throws Failure if the port cannot be bound
     */
    public static AdminServer open(
            Config config,
            ListeningSockets listening,
            Supplier<CompletableFuture<FrontStatus>> front,
            Supplier<CompletableFuture<List<GameListing>>> listings) {
        AdminServer server = new AdminServer(listening, front);
        config.listen().adminPort().ifPresent(port -> server.bind(config, port, listings));
        return server;
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
    }

    private void bind(Config config, int port, Supplier<CompletableFuture<List<GameListing>>> listings) {
        AdminPages pages = new AdminPages(
                config, this::snapshot, () -> listings.get().thenApplyAsync(Function.identity(), thread));
        InetSocketAddress address = new InetSocketAddress(config.listen().adminAddress(), port);
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(group)
                .childOption(ChannelOption.ALLOCATOR, UnpooledByteBufAllocator.DEFAULT)
                .childHandler(new ChannelInitializer<SocketChannel>() {
                    @Override
                    protected void initChannel(SocketChannel socket) {
                        accept(socket, pages);
                    }
                });
        try {
            listening.bindTcp(bootstrap, address);
        } catch (IOException e) {
            close();
            throw Failure.runtime(
                    "Cannot listen on " + NetUtil.toSocketAddressString(address) + " (listen.admin-port)",
                    new IOException(ListeningSockets.reasonOf(e), e));
        }
        thread.scheduleWithFixedDelay(pages::sample, 1, SAMPLE_PERIOD_S, TimeUnit.SECONDS);
    }

    /**
     * At the limit, closes the oldest socket. A request takes only milliseconds, so idle sockets cannot keep a health
     * check out.
     */
    private void accept(SocketChannel socket, AdminPages pages) {
        if (sockets.size() >= MAX_SOCKETS) {
            SocketChannel oldest = sockets.iterator().next();
            sockets.remove(oldest);
            oldest.close();
        }
        sockets.add(socket);
        Future<?> expiry = thread.schedule(() -> socket.close(), SOCKET_LIFETIME_S, TimeUnit.SECONDS);
        socket.closeFuture().addListener(closed -> {
            sockets.remove(socket);
            expiry.cancel(false);
        });
        socket.pipeline().addLast(new HttpServerCodec(), new AdminHandler(pages));
    }

    /** Requests that come together share a snapshot, so the event loop is asked for one at a time. */
    private CompletableFuture<FrontStatus> snapshot() {
        if (snapshot.isDone()) {
            snapshot = front.get()
                    .copy()
                    .orTimeout(SNAPSHOT_TIMEOUT_S, TimeUnit.SECONDS)
                    .whenCompleteAsync(
                            (status, failure) -> {
                                if (failure != null && !(failure instanceof TimeoutException)) {
                                    LoggerFactory.getLogger(AdminServer.class)
                                            .error("Cannot take a snapshot of the front.", failure);
                                }
                            },
                            thread);
        }
        return snapshot;
    }
}
