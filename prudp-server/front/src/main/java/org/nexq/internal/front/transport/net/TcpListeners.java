package org.nexq.internal.front.transport.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.WriteBufferWaterMark;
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

    private final IoTransport transport;
    private final LimitsConfig limits;
    private final boolean proxied;
    private final SocketFaults faults;
    private final SocketLimiter limiter;
    private final EventLoopGroup threads;
    private final List<Channel> listeners = new ArrayList<>();

    TcpListeners(
            IoTransport transport,
            EventLoopGroup threads,
            LimitsConfig limits,
            SharedLimit sockets,
            boolean proxied,
            SocketFaults faults) {
        this.transport = transport;
        this.limits = limits;
        this.proxied = proxied;
        this.faults = faults;
        limiter = new SocketLimiter(limits, sockets, faults);
        this.threads = threads;
    }

    /** Listens, and ends each admitted socket's pipeline with a handler of its own. */
    void bind(InetSocketAddress address, @Nullable SslContext tls, Supplier<ChannelHandler> handlers)
            throws IOException {
        ChannelFactory<ServerChannel> listener = () -> transport.newTcpServer(address);
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channelFactory(listener)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNREAD_BYTES)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        accept(channel, tls, handlers);
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw bound.cause() instanceof IOException e ? e : new IOException(bound.cause());
        }
        listeners.add(bound.channel());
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
