package org.nexq.internal.front.transport.net;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpChunkedInput;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.stream.ChunkedNioFile;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;
import org.nexq.internal.transfer.PartialFile;
import org.nexq.internal.transfer.Transfer;

/** One upload or download. The bytes pass between socket and disk a chunk at a time, and then the socket closes. */
final class FileSocket extends ChannelInboundHandlerAdapter {
    private static final Duration MAX_SILENCE = Duration.ofMinutes(1);
    private static final Duration MAX_TRANSFER_TIME = Duration.ofMinutes(30);
    private static final int CHUNK_BYTES = 32 << 10;

    private final FileServer server;
    private final LimitsConfig limits;
    private final SocketFaults faults;
    private @Nullable Future<?> deadline;
    private @Nullable Transfer transfer;
    private @Nullable Upload upload;
    private boolean hasRequest;
    private boolean bodyEnded;
    private boolean answered;

    private record Upload(Transfer transfer, UploadForm form, PartialFile file) {}

    FileSocket(FileServer server, LimitsConfig limits, SocketFaults faults) {
        this.server = server;
        this.limits = limits;
        this.faults = faults;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().config().setWriteBufferWaterMark(new WriteBufferWaterMark(CHUNK_BYTES, 2 * CHUNK_BYTES));
        context.pipeline()
                .addBefore(
                        context.name(),
                        null,
                        new IdleStateHandler(true, 0, 0, MAX_SILENCE.toSeconds(), TimeUnit.SECONDS))
                .addBefore(context.name(), null, new ChunkedWriteHandler());
        setDeadline(context, limits.handshakeTime(), SocketFault.HANDSHAKE_TIMEOUT);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            bodyEnded |= message instanceof LastHttpContent;
            if (message instanceof HttpRequest request && !hasRequest) {
                hasRequest = true;
                onRequest(context, request);
            } else if (message instanceof HttpContent content && upload != null) {
                onContent(context, upload, content);
            } else if (answered && bodyEnded) {
                context.close();
            }
        } catch (FileRefusal refusal) {
            refuse(context, refusal);
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof IdleStateEvent) {
            drop(context, SocketFault.IDLE);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        Objects.requireNonNull(deadline).cancel(false);
        endTransfer();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
        if (thrown instanceof SSLException || thrown.getCause() instanceof SSLException) {
            faults.countBadTls(context.channel(), thrown);
        }
        context.close();
    }

    private void onRequest(ChannelHandlerContext context, HttpRequest request) throws FileRefusal {
        if (request.decoderResult().isFailure()) {
            throw new FileRefusal(HttpResponseStatus.BAD_REQUEST, SocketFault.BAD_HTTP, "The request is malformed.");
        }
        Transfer allowed = Transfer.verify(request.uri(), server.serverSecret)
                .filter(signed -> request.method().equals(signed.isUpload() ? HttpMethod.POST : HttpMethod.GET))
                .orElseThrow(() -> FileRefusal.forbidden("The URL is not signed for this request."));
        if (allowed.expires().isBefore(Instant.now())) {
            throw FileRefusal.forbidden("The URL has expired.");
        }
        server.begin(allowed);
        transfer = allowed;
        setDeadline(context, MAX_TRANSFER_TIME, SocketFault.MESSAGE_TIMEOUT);
        if (allowed.isUpload()) {
            beginUpload(context, request, allowed);
        } else {
            download(context, server.path(allowed));
        }
    }

    private void download(ChannelHandlerContext context, Path path) throws FileRefusal {
        ChunkedNioFile file;
        try {
            file = new ChunkedNioFile(path.toFile(), CHUNK_BYTES);
        } catch (IOException e) {
            throw new FileRefusal(HttpResponseStatus.NOT_FOUND, SocketFault.BAD_FILE_URL, "The file is gone.");
        }
        HttpResponse response = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, "application/octet-stream")
                .set("x-content-type-options", "nosniff");
        HttpUtil.setContentLength(response, file.length());
        HttpUtil.setKeepAlive(response, false);
        context.write(response);
        context.writeAndFlush(new HttpChunkedInput(file)).addListener(ChannelFutureListener.CLOSE);
    }

    private void beginUpload(ChannelHandlerContext context, HttpRequest request, Transfer allowed) throws FileRefusal {
        UploadForm form = new UploadForm(request.headers().get(HttpHeaderNames.CONTENT_TYPE), allowed.size());
        try {
            upload = new Upload(allowed, form, new PartialFile(server.path(allowed)));
        } catch (IOException e) {
            throw server.onDiskFault(e.toString());
        }
        if (HttpUtil.is100ContinueExpected(request)) {
            context.writeAndFlush(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
    }

    private void onContent(ChannelHandlerContext context, Upload open, HttpContent content) throws FileRefusal {
        try {
            open.form.read(content.content(), open.file::write);
        } catch (IOException e) {
            throw server.onDiskFault(e.toString());
        }
        if (bodyEnded) {
            open.form.finish();
            // From here on the upload is the syncer's to end, whatever becomes of the socket.
            upload = null;
            transfer = null;
            server.syncer.execute(() -> {
                Optional<FileRefusal> refusal = store(open);
                context.executor()
                        .execute(() -> refusal.ifPresentOrElse(
                                why -> refuse(context, why), () -> answer(context, HttpResponseStatus.NO_CONTENT, "")));
            });
        }
    }

    private Optional<FileRefusal> store(Upload whole) {
        try (PartialFile file = whole.file) {
            file.finish();
            server.onStored();
            return Optional.empty();
        } catch (NoSuchFileException e) {
            return Optional.of(FileRefusal.forbidden("The upload has been given up."));
        } catch (IOException e) {
            return Optional.of(server.onDiskFault(e.toString()));
        } finally {
            server.end(whole.transfer);
        }
    }

    private void endTransfer() {
        try {
            if (upload != null) {
                upload.file.close();
            }
        } catch (IOException e) {
            // The clean-up deletes what is left.
        }
        if (transfer != null) {
            server.end(transfer);
        }
        upload = null;
        transfer = null;
    }

    private void refuse(ChannelHandlerContext context, FileRefusal refusal) {
        endTransfer();
        faults.count(refusal.fault);
        answer(context, refusal.status, refusal.getMessage() + "\n");
    }

    /**
     * Closing while the body still comes would reset the socket and lose the answer, so the rest is read, for a while.
     */
    private void answer(ChannelHandlerContext context, HttpResponseStatus status, String text) {
        var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, status, Unpooled.copiedBuffer(text, StandardCharsets.UTF_8));
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, "text/plain");
        HttpUtil.setContentLength(response, text.length());
        HttpUtil.setKeepAlive(response, false);
        setDeadline(context, limits.handshakeTime(), SocketFault.MESSAGE_TIMEOUT);
        context.writeAndFlush(response).addListener(written -> {
            answered = true;
            if (bodyEnded) {
                context.close();
            }
        });
    }

    private void setDeadline(ChannelHandlerContext context, Duration from, SocketFault fault) {
        if (deadline != null) {
            deadline.cancel(false);
        }
        deadline = context.executor().schedule(() -> drop(context, fault), from.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void drop(ChannelHandlerContext context, SocketFault fault) {
        if (context.channel().isOpen()) {
            faults.count(fault);
            context.close();
        }
    }
}
