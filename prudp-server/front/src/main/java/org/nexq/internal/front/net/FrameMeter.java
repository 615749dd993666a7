package org.nexq.internal.front.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Holds the unfinished WebSocket frames of all sockets to one limit, from in front of the decoder. It judges what a
 * read leaves behind, so frames that arrive whole pass whatever others hoard.
 */
final class FrameMeter extends ChannelInboundHandlerAdapter {
    private static final int MASKED_HEADER_BYTES = 6;

    private final AtomicLong allBytes;
    private final long maxBytes;
    private final Runnable onFull;
    private long unfinished;
    private long counted;

    FrameMeter(AtomicLong allBytes, long maxBytes, Runnable onFull) {
        this.allBytes = allBytes;
        this.maxBytes = maxBytes;
        this.onFull = onFull;
    }

    /** Takes note that the decoder has let go of a frame. */
    void finished(int payloadBytes) {
        int lengthBytes = payloadBytes < 126 ? 0 : payloadBytes <= 0xFFFF ? Short.BYTES : Long.BYTES;
        unfinished = Math.max(0, unfinished - MASKED_HEADER_BYTES - lengthBytes - payloadBytes);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf bytes) {
            unfinished += bytes.readableBytes();
        }
        context.fireChannelRead(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        long growth = unfinished - counted;
        counted = unfinished;
        if (growth != 0 && allBytes.addAndGet(growth) > maxBytes && growth > 0) {
            onFull.run();
        }
        context.fireChannelReadComplete();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        allBytes.addAndGet(-counted);
        counted = 0;
    }
}
