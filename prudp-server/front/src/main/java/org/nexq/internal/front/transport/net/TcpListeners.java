package org.nexq.internal.front.transport.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.limit.SharedLimit;

/** One game's HTTP listeners. */
final class TcpListeners {

    /** Far above what the send budget lets out, so only a peer that has stopped reading gets here. */
    private static final WriteBufferWaterMark UNREAD_BYTES = new WriteBufferWaterMark(1 << 19, 1 << 20);

    private final ListeningSockets listening;
    private final LimitsConfig limits;
    private final boolean proxied;
    private final SocketFaults faults;
    private final SocketLimiter limiter;
    private final EventLoopGroup threads;
    private final List<Channel> listeners = new ArrayList<>();

    TcpListeners(
            ListeningSockets listening,
            EventLoopGroup threads,
            LimitsConfig limits,
            SharedLimit sockets,
            boolean proxied,
            SocketFaults faults) {
        this.listening = listening;
        this.limits = limits;
        this.proxied = proxied;
        this.faults = faults;
        limiter = new SocketLimiter(limits, sockets, faults);
        this.threads = threads;
    }

    /** Listens, and ends each admitted socket's pipeline with a handler of its own. */
    Channel bind(InetSocketAddress address, @Nullable SslContext tls, Supplier<ChannelHandler> handlers)
            throws IOException {
        ServerBootstrap bootstrap = new ServerBootstrap()
                .group(threads)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_BYTES)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, tls, handlers);
                    }
                });
        Channel listener = listening.bindTcp(bootstrap, address);
        listeners.add(listener);
        return listener;
    }

    /** Takes in a socket of the previous front. Nothing is read from it or written to it before {@link #register}. */
    Channel adopt(int descriptor, InetSocketAddress player) {
        Channel socket = new EpollSocketChannel(descriptor);
        socket.config().setWriteBufferWaterMark(UNREAD_BYTES);
        limiter.adopt(socket, player);
        return socket;
    }

    void register(Channel adopted) {
        threads.register(adopted);
    }

    List<Channel> sockets() {
        return limiter.sockets();
    }

    /** Lets go of every socket, while the threads are paused. */
    void abandon() {
        listeners.forEach(Descriptors::close);
        sockets().forEach(Descriptors::close);
    }

    int openSockets() {
        return limiter.open();
    }

    void stopAccepting() {
        listeners.forEach(Channel::close);
    }

    private void accept(Channel channel, @Nullable SslContext tls, Supplier<ChannelHandler> handlers) {
        if (!(channel.remoteAddress() instanceof InetSocketAddress remote)
                || !limiter.admit(channel)
                || (!proxied && !limiter.admitFrom(channel, remote))) {
            channel.close();
            return;
        }
        if (proxied) {
            channel.pipeline().addLast(ProxyHeader.newDecoder(), new ProxyHeader(remote, limiter, faults));
        }
        if (tls != null) {
            SslHandler handler = tls.newHandler(channel.alloc());
            // One deadline covers TLS and the first request together.
            handler.setHandshakeTimeoutMillis(0);
            channel.pipeline().addLast(handler);
        } else {
            channel.pipeline().addLast(new UnwantedTls(faults));
        }
        var sizes = new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.httpHeaderSize())
                .setMaxHeaderSize(limits.httpHeaderSize());
        channel.pipeline().addLast(new HttpServerCodec(sizes), handlers.get());
    }
}
