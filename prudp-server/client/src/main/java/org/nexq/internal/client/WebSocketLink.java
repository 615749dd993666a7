package org.nexq.internal.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.IoEventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolConfig;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler;
import io.netty.handler.codec.http.websocketx.WebSocketClientProtocolHandler.ClientHandshakeStateEvent;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.ssl.SslContext;
import io.netty.util.NetUtil;
import java.net.InetSocketAddress;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.Address;

/** A Lite client's WebSocket. Packets that are sent before the upgrade has ended wait for it. */
public final class WebSocketLink implements ClientLink {
    private static final int MAX_UPGRADE_REPLY_BYTES = 8192;

    private final Receiver receiver;
    private final Channel channel;
    private final List<byte[]> waiting = new ArrayList<>();
    private boolean upgraded;
    private boolean ended;

    /** Call it on the loop, which must be an NIO one. Without a TLS context the socket is plain. */
    public WebSocketLink(IoEventLoop loop, InetSocketAddress server, @Nullable SslContext tls, Receiver receiver) {
        this.receiver = receiver;
        var upgrade = WebSocketClientProtocolConfig.newBuilder()
                .webSocketUri((tls == null ? "ws://" : "wss://") + NetUtil.toSocketAddressString(server) + "/")
                .subprotocol("NEX")
                .build();
        channel = new Bootstrap()
                .group(loop)
                .channel(NioSocketChannel.class)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel socket) {
                        if (tls != null) {
                            socket.pipeline()
                                    .addLast(tls.newHandler(socket.alloc(), server.getHostString(), server.getPort()));
                        }
                        socket.pipeline()
                                .addLast(
                                        new HttpClientCodec(),
                                        new HttpObjectAggregator(MAX_UPGRADE_REPLY_BYTES),
                                        new WebSocketClientProtocolHandler(upgrade),
                                        new Frames());
                    }
                })
                .connect(server)
                .addListener(connected -> {
                    if (!connected.isSuccess()) {
                        loop.execute(() -> fail(describe(connected.cause())));
                    }
                })
                .channel();
    }

    @Override
    public void send(Address to, byte[] bytes, int offset, int length) {
        byte[] packet = Arrays.copyOfRange(bytes, offset, offset + length);
        if (upgraded) {
            write(packet);
        } else {
            waiting.add(packet);
        }
    }

    @Override
    public InetSocketAddress localAddress() {
        return (InetSocketAddress) channel.localAddress();
    }

    @Override
    public void close() {
        ended = true;
        channel.close();
    }

    private void write(byte[] packet) {
        channel.writeAndFlush(new BinaryWebSocketFrame(Unpooled.wrappedBuffer(packet)));
    }

    private void fail(String reason) {
        if (!ended) {
            ended = true;
            receiver.onFailure(reason);
        }
    }

    private static String describe(Throwable thrown) {
        Throwable cause = thrown;
        boolean untrusted = false;
        for (; cause.getCause() != null; cause = cause.getCause()) {
            untrusted |= cause.getCause() instanceof CertificateException;
        }
        String reason = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        return untrusted ? "its certificate is not trusted (" + reason + ")" : reason;
    }

    private final class Frames extends SimpleChannelInboundHandler<WebSocketFrame> {
        @Override
        protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
            byte[] bytes = ByteBufUtil.getBytes(frame.content());
            receiver.onBytes(bytes, bytes.length);
        }

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event == ClientHandshakeStateEvent.HANDSHAKE_COMPLETE) {
                upgraded = true;
                waiting.forEach(WebSocketLink.this::write);
                waiting.clear();
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(describe(cause));
            context.close();
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail("the server closed the socket");
        }
    }
}
