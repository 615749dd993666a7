package org.nexq.internal.front.transport.net;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a WebSocket and an HPP socket have in common: whole requests of a bounded size, a deadline, and a way to end
 * that is counted once. All of it runs on the socket's own thread.
 */
abstract class HttpSocket extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(HttpSocket.class);
    private static final Pattern ORIGIN = Pattern.compile("^[A-Za-z]+://[^/?]*");

    final LimitsConfig limits;
    final SocketFaults faults;
    private final int maxBodyBytes;
    private @Nullable Future<?> deadline;
    private boolean ending;

    HttpSocket(LimitsConfig limits, SocketFaults faults, int maxBodyBytes) {
        this.limits = limits;
        this.faults = faults;
        this.maxBodyBytes = maxBodyBytes;
    }

    /** Takes a well-formed request, which is released afterwards. */
    abstract void onRequest(ChannelHandlerContext context, FullHttpRequest request);

    /** Whether it has yet to get its first answer. Any thread may ask. */
    abstract boolean isNew();

    /** Takes whatever comes once the socket has left HTTP. It too is released afterwards. */
    void onFrame(ChannelHandlerContext context, Object frame) {}

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.pipeline().addBefore(context.name(), null, new WholeRequests(context));
        setDeadline(context, limits.handshakeTime(), SocketFault.HANDSHAKE_TIMEOUT);
    }

    @Override
    public final void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (ending) {
                return;
            }
            if (!(message instanceof FullHttpRequest request)) {
                onFrame(context, message);
            } else if (request.decoderResult().isSuccess()) {
                onRequest(context, request);
            } else if (request.decoderResult().cause() instanceof TooLongFrameException) {
                refuse(context, HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, SocketFault.HTTP_HEADERS_TOO_LARGE);
            } else {
                refuse(context, HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_HTTP);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        ending = true;
        clearDeadline();
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        if (thrown instanceof CorruptedWebSocketFrameException corrupt) {
            boolean tooLarge = corrupt.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG);
            drop(context, tooLarge ? SocketFault.WEBSOCKET_FRAME_TOO_LARGE : SocketFault.BAD_WEBSOCKET);
        } else if (thrown instanceof SSLException || thrown.getCause() instanceof SSLException) {
            if (!ending) {
                ending = true;
                faults.countBadTls(context.channel(), thrown);
            }
            context.close();
        } else if (thrown instanceof IOException) {
            context.close();
        } else {
            if (!(thrown instanceof DecoderException)) {
                LOG.debug("Closing the socket of {}", context.channel().remoteAddress(), thrown);
            }
            drop(context, SocketFault.BAD_HTTP);
        }
    }

    /** A request may name its target by a whole URL, as NintendoClients does for HPP. */
    static String pathOf(FullHttpRequest request) {
        String path = new QueryStringDecoder(ORIGIN.matcher(request.uri()).replaceFirst("")).rawPath();
        return path.isEmpty() ? "/" : path;
    }

    final void setDeadline(ChannelHandlerContext context, Duration from, SocketFault fault) {
        clearDeadline();
        if (!ending) {
            deadline = context.executor().schedule(() -> drop(context, fault), from.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    final void clearDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }

    /** Answers with a bare status, then closes. */
    final void refuse(ChannelHandlerContext context, HttpResponseStatus status, SocketFault fault) {
        if (ending) {
            return;
        }
        setDeadline(context, limits.handshakeTime(), fault);
        end(fault);
        var response = new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status);
        HttpUtil.setContentLength(response, 0);
        HttpUtil.setKeepAlive(response, false);
        context.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    }

    final void drop(ChannelHandlerContext context, SocketFault fault) {
        end(fault);
        context.close();
    }

    private void end(SocketFault fault) {
        if (!ending) {
            ending = true;
            faults.count(fault);
        }
    }

    private final class WholeRequests extends HttpObjectAggregator {
        private final ChannelHandlerContext socket;

        WholeRequests(ChannelHandlerContext socket) {
            super(maxBodyBytes, true);
            this.socket = socket;
        }

        /** Leaves a body that is announced as too large to the same refusal as any other. */
        @Override
        protected @Nullable Object newContinueResponse(HttpMessage start, int maxBytes, ChannelPipeline pipeline) {
            return isContentLengthInvalid(start, maxBytes)
                    ? null
                    : super.newContinueResponse(start, maxBytes, pipeline);
        }

        @Override
        protected void handleOversizedMessage(ChannelHandlerContext context, HttpMessage oversized) {
            refuse(socket, HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, SocketFault.HTTP_BODY_TOO_LARGE);
        }
    }
}
