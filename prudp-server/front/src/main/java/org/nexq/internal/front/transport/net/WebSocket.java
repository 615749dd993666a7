package org.nexq.internal.front.transport.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.CloseWebSocketFrame;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PingWebSocketFrame;
import io.netty.handler.codec.http.websocketx.PongWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameEncoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketHandshakeException;
import io.netty.handler.codec.http.websocketx.WebSocketServerHandshaker13;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;

/**
 * The socket's side of a Lite client: the upgrade, then binary frames as one stream of bytes. The form of the client's
 * key is not checked and no WebSocket pings are asked for, since consoles would fail both.
 */
final class WebSocket extends HttpSocket {
    private static final String SUBPROTOCOL = "NEX";

    private final LiteLinks links;
    private final SocketBuffers buffers;

    private volatile LiteLinks.@Nullable LiteLink link;

    WebSocket(LimitsConfig limits, SocketFaults faults, LiteLinks links, SocketBuffers buffers) {
        super(limits, faults, 0);
        this.links = links;
        this.buffers = buffers;
    }

    /** What a front passes on with a socket's descriptor. */
    record Saved(InetSocketAddress player, byte[] unread, byte[] unwritten, List<byte[]> packets) {}

    /** The link of an upgraded socket that is still in use, or null. */
    LiteLinks.@Nullable LiteLink link() {
        LiteLinks.LiteLink open = link;
        return open == null || open.hasHungUp() ? null : open;
    }

    /** The socket's thread must be paused. */
    Saved save(Channel socket) {
        ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
        try {
            socket.unsafe().outboundBuffer().forEachFlushedMessage(bytes -> {
                unwritten.writeBytes(ByteBufUtil.getBytes((ByteBuf) bytes));
                return true;
            });
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return new Saved(
                SocketLimiter.playerOf(socket),
                socket.pipeline().get(FrameMeter.class).unread(),
                unwritten.toByteArray(),
                Objects.requireNonNull(link).unflushed());
    }

    /** Makes the link of a socket that the previous front had upgraded. {@link #resume} must follow. */
    LiteLinks.LiteLink adopt(Channel socket, Saved saved) {
        LiteLinks.LiteLink opened = openLink(socket);
        saved.packets().forEach(opened::queue);
        return opened;
    }

    /** Runs on the socket's thread, before anything is read. */
    void resume(Channel socket, Saved saved) {
        socket.writeAndFlush(Unpooled.wrappedBuffer(saved.unwritten()));
        socket.pipeline()
                .addLast(
                        new WebSocket13FrameEncoder(false),
                        new WebSocket13FrameDecoder(true, false, limits.websocketFrameSize()),
                        this);
        socket.pipeline()
                .fireChannelRead(Unpooled.wrappedBuffer(saved.unread()))
                .fireChannelReadComplete();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        if (link == null) {
            super.handlerAdded(context);
        } else {
            watchFrames(context);
        }
    }

    @Override
    void onRequest(ChannelHandlerContext context, FullHttpRequest request) {
        if (link != null || !pathOf(request).equals("/")) {
            refuse(context, HttpResponseStatus.NOT_FOUND, SocketFault.BAD_HTTP);
            return;
        }
        try {
            new WebSocketServerHandshaker13("/", SUBPROTOCOL, false, limits.websocketFrameSize())
                    .handshake(context.channel(), request);
        } catch (WebSocketHandshakeException e) {
            refuse(context, HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_WEBSOCKET);
            return;
        }
        clearDeadline();
        watchFrames(context);
        openLink(context.channel());
    }

    private LiteLinks.LiteLink openLink(Channel socket) {
        LiteLinks.LiteLink opened = links.open(socket, () -> {
            ChannelHandlerContext context = socket.pipeline().context(this);
            if (context != null) {
                drop(context, SocketFault.BAD_WEBSOCKET);
            }
        });
        link = opened;
        return opened;
    }

    private void watchFrames(ChannelHandlerContext context) {
        var idle = new IdleStateHandler(limits.socketIdleTime().toNanos(), 0, 0, TimeUnit.NANOSECONDS);
        context.pipeline().addBefore(context.name(), null, idle);
        var meter = new FrameMeter(
                buffers.newShare(context.channel(), () -> drop(context, SocketFault.HTTP_BUFFERS_FULL)),
                limits,
                () -> drop(context, SocketFault.MESSAGE_TIMEOUT));
        String decoder = context.pipeline().context(WebSocketFrameDecoder.class).name();
        context.pipeline().addBefore(decoder, null, meter);
    }

    @Override
    boolean isNew() {
        return link == null;
    }

    @Override
    void onFrame(ChannelHandlerContext context, Object frame) {

        if (link != null && (frame instanceof BinaryWebSocketFrame || frame instanceof ContinuationWebSocketFrame)) {
            link.received(ByteBufUtil.getBytes(((WebSocketFrame) frame).content()));
        } else if (frame instanceof PingWebSocketFrame ping) {
            context.writeAndFlush(new PongWebSocketFrame(ping.content().retain()));
        } else if (frame instanceof CloseWebSocketFrame close) {
            context.writeAndFlush(close.retain());
            context.close();
        } else if (!(frame instanceof PongWebSocketFrame)) {
            drop(context, SocketFault.BAD_WEBSOCKET);
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (link != null) {
            link.handOver();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            drop(context, SocketFault.IDLE);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (context.channel().isActive() && !context.channel().isWritable()) {
            drop(context, SocketFault.SLOW_READER);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        super.channelInactive(context);
        if (link != null) {
            link.closed();
        }
    }
}
