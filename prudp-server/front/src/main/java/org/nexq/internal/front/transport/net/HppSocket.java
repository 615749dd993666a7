package org.nexq.internal.front.transport.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.flow.FlowControlHandler;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.status.ClientFailure;

/** RMC over HTTP POST. A socket has one request in flight, and is not read until that has been answered. */
final class HppSocket extends HttpSocket {
    private static final int SIGNATURE_BYTES = 16;

    private final byte[] accessKey;
    private final SocketBuffers buffers;
    private final Consumer<HppExchange> listener;
    private final BooleanSupplier keepsAlive;
    private volatile boolean answered;

    /** The listener is called on the socket's thread. Without {@code keepsAlive}, a reply ends its socket. */
    HppSocket(
            LimitsConfig limits,
            SocketFaults faults,
            byte[] accessKey,
            SocketBuffers buffers,
            Consumer<HppExchange> listener,
            BooleanSupplier keepsAlive) {
        super(limits, faults, limits.httpBodySize());
        this.accessKey = accessKey;
        this.buffers = buffers;
        this.listener = listener;
        this.keepsAlive = keepsAlive;
    }

    /**
     * Returns the key of the first signature, which is the access key read as hexadecimal.
     *
     * @throws IllegalArgumentException if it is not hexadecimal
     */
    static byte[] signingKey(String accessKey) {
        if (accessKey.isEmpty()) {
            throw new IllegalArgumentException("the key is empty");
        }
        return HexFormat.of().parseHex(accessKey);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        Runnable onFull = () -> refuse(context, HttpResponseStatus.SERVICE_UNAVAILABLE, SocketFault.HTTP_BUFFERS_FULL);
        context.pipeline().addBefore(context.name(), null, new BodyMeter(buffers.newShare(context.channel(), onFull)));
        super.handlerAdded(context);
        context.pipeline().addBefore(context.name(), null, new FlowControlHandler());
    }

    @Override
    void onRequest(ChannelHandlerContext context, FullHttpRequest request) {
        if (!pathOf(request).equals("/hpp/")) {
            refuse(context, HttpResponseStatus.NOT_FOUND, SocketFault.BAD_HTTP);
            return;
        }
        if (!request.method().equals(HttpMethod.POST)) {
            refuse(context, HttpResponseStatus.METHOD_NOT_ALLOWED, SocketFault.BAD_HTTP);
            return;
        }
        HppExchange exchange;
        byte[] signature;
        try {
            signature = signature(request, "signature1");
            exchange = new HppExchange(
                    Long.parseUnsignedLong(header(request, "pid")),
                    SocketLimiter.playerOf(context.channel()),
                    file(request),
                    signature(request, "signature2"),
                    header(request, "token"),
                    new Response(context, HttpUtil.isKeepAlive(request)));
        } catch (IOException | RuntimeException malformed) {
            // The form decoder throws several kinds, a NullPointerException among them.
            refuse(context, HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_HTTP);
            return;
        }
        if (!MessageDigest.isEqual(
                signature, Keys.hmacMd5(accessKey, exchange.request(), 0, exchange.request().length))) {
            faults.sample.add(
                    ClientFailure.Kind.HPP_SIGNATURE,
                    Address.of(exchange.address()),
                    "",
                    exchange.request(),
                    0,
                    exchange.request().length,
                    signature);
            refuse(context, HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_HPP_SIGNATURE);
            return;
        }
        clearDeadline();
        context.channel().config().setAutoRead(false);
        listener.accept(exchange);
    }

    @Override
    boolean isNew() {
        return !answered;
    }

    private static String header(FullHttpRequest request, String name) {
        String value = request.headers().get(name);
        if (value == null) {
            throw new IllegalArgumentException("no " + name + " header");
        }
        return value;
    }

    private static byte[] signature(FullHttpRequest request, String name) {
        byte[] signature = HexFormat.of().parseHex(header(request, name));
        if (signature.length != SIGNATURE_BYTES) {
            throw new IllegalArgumentException(name + " is no HMAC-MD5");
        }
        return signature;
    }

    /** Returns the bytes of the part named "file", whether or not it has a file name. */
    private static byte[] file(FullHttpRequest request) throws IOException {
        var form = new HttpPostMultipartRequestDecoder(new DefaultHttpDataFactory(false), request);
        try {
            if (form.getBodyHttpData("file") instanceof HttpData file) {
                return file.get();
            }
            throw new IllegalArgumentException("no part named file");
        } finally {
            form.destroy();
        }
    }

    private final class Response implements HppExchange.Responder {
        private final ChannelHandlerContext context;
        private final boolean askedToKeepAlive;

        Response(ChannelHandlerContext context, boolean askedToKeepAlive) {
            this.context = context;
            this.askedToKeepAlive = askedToKeepAlive;
        }

        @Override
        public void reply(byte[] body) {
            context.executor().execute(() -> write(body));
        }

        @Override
        public void refuse() {
            context.executor()
                    .execute(
                            () -> HppSocket.this.refuse(context, HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_HTTP));
        }

        private void write(byte[] body) {
            boolean keepAlive = askedToKeepAlive && keepsAlive.getAsBoolean();
            var response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(body));
            response.headers().set(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_OCTET_STREAM);
            HttpUtil.setContentLength(response, body.length);
            HttpUtil.setKeepAlive(response, keepAlive);
            // The peer has this long to take the reply and to send the whole of its next request.
            setDeadline(context, limits.socketIdleTime(), SocketFault.IDLE);
            ChannelFuture write = context.writeAndFlush(response);
            var unread = buffers.newShare(context.channel(), () -> drop(context, SocketFault.HTTP_BUFFERS_FULL));
            unread.hold(write.isDone() ? 0 : body.length);
            write.addListener(written -> {
                unread.hold(0);
                answered = true;
                if (keepAlive && written.isSuccess()) {
                    context.channel().config().setAutoRead(true);
                } else {
                    context.close();
                }
            });
        }
    }
}
