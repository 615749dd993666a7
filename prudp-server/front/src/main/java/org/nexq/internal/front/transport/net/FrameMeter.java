package org.nexq.internal.front.transport.net;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.LimitsConfig;

/**
 * Lets only whole frames through to a WebSocket's decoder, so that another front can carry on between any two reads. It
 * gives the unfinished frame a deadline, and counts it among the {@link SocketBuffers} together with the frames that
 * the peer has yet to read.
 */
final class FrameMeter extends ByteToMessageDecoder {
    private static final int FINAL = 0x80;
    private static final int RESERVED = 0x70;
    private static final int CONTROL = 0x08;
    private static final int MASKED = 0x80;
    private static final int MASKED_HEADER_BYTES = 6;

    /** An empty binary frame that is not final. It puts a decoder inside a message. */
    private static final byte[] MESSAGE_START = {0x02, (byte) MASKED, 0, 0, 0, 0};

    private final SocketBuffers.Share share;
    private final LimitsConfig limits;
    private final Runnable onOverdue;
    private boolean inMessage;
    private @Nullable Future<?> deadline;

    FrameMeter(SocketBuffers.Share share, LimitsConfig limits, Runnable onOverdue) {
        this.share = share;
        this.limits = limits;
        this.onOverdue = onOverdue;
    }

    /** The bytes that bring a new decoder to where this socket's is. */
    byte[] unread() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(MESSAGE_START, 0, inMessage ? MESSAGE_START.length : 0);
        bytes.writeBytes(ByteBufUtil.getBytes(internalBuffer()));
        return bytes.toByteArray();
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.readableBytes() < Short.BYTES) {
            return;
        }
        int at = in.readerIndex();
        int first = in.getUnsignedByte(at);
        int second = in.getUnsignedByte(at + 1);
        int shortLength = second & ~MASKED;
        int lengthBytes = shortLength < 126 ? 0 : shortLength == 126 ? Short.BYTES : Long.BYTES;
        if (in.readableBytes() < Short.BYTES + lengthBytes) {
            return;
        }
        long payload = lengthBytes == 0
                ? shortLength
                : lengthBytes == Short.BYTES ? in.getUnsignedShort(at + 2) : in.getLong(at + 2);
        if ((second & MASKED) == 0 || (first & RESERVED) != 0 || payload < 0 || payload > limits.websocketFrameSize()) {
            // The decoder refuses it by its header.
            out.add(in.readRetainedSlice(in.readableBytes()));
        } else if (in.readableBytes() >= MASKED_HEADER_BYTES + lengthBytes + payload) {
            inMessage = (first & CONTROL) != 0 ? inMessage : (first & FINAL) == 0;
            clearDeadline();
            out.add(in.readRetainedSlice(MASKED_HEADER_BYTES + lengthBytes + (int) payload));
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) throws Exception {
        Channel socket = context.channel();
        if (socket.isActive()) {
            long unread = socket.config().getWriteBufferHighWaterMark() - socket.bytesBeforeUnwritable();
            share.hold(actualReadableBytes() + Math.max(0, unread));
            if (actualReadableBytes() > 0 && deadline == null) {
                deadline = context.executor()
                        .schedule(onOverdue, limits.messageTime().toNanos(), TimeUnit.NANOSECONDS);
            }
        }
        super.channelReadComplete(context);
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        share.hold(0);
        clearDeadline();
    }

    private void clearDeadline() {
        if (deadline != null) {
            deadline.cancel(false);
            deadline = null;
        }
    }
}
