package org.nexq.internal.front.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Holds the unfinished request bodies of all sockets to one limit. A body's last piece is never refused, so a request
 * that arrives in one piece passes whatever others hoard.
 */
final class BodyMeter extends ChannelInboundHandlerAdapter {
    private final AtomicLong allBytes;
    private final long maxBytes;
    private final Runnable onFull;
    private long ownBytes;

    BodyMeter(AtomicLong allBytes, long maxBytes, Runnable onFull) {
        this.allBytes = allBytes;
        this.maxBytes = maxBytes;
        this.onFull = onFull;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof LastHttpContent) {
            giveBack();
        } else if (message instanceof HttpContent piece) {
            int bytes = piece.content().readableBytes();
            ownBytes += bytes;
            if (allBytes.addAndGet(bytes) > maxBytes) {
                piece.release();
                onFull.run();
                return;
            }
        }
        context.fireChannelRead(message);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        giveBack();
    }

    private void giveBack() {
        allBytes.addAndGet(-ownBytes);
        ownBytes = 0;
    }
}
