package org.nexq.internal.front.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.websocketx.WebSocket13FrameDecoder;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class FrameMeterTest {
    private final AtomicLong all = new AtomicLong();
    private int refusals;

    /** A socket that has sent this much of a frame of 1,008 bytes. */
    private EmbeddedChannel sending(int bytes) {
        FrameMeter meter = new FrameMeter(all, 1000, () -> refusals++);
        var socket = new EmbeddedChannel(
                meter,
                new WebSocket13FrameDecoder(true, false, 1 << 16),
                new SimpleChannelInboundHandler<WebSocketFrame>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, WebSocketFrame frame) {
                        meter.finished(frame.content().readableBytes());
                    }
                });
        byte[] frame = ByteBuffer.allocate(1008).putInt(0x82FE_0000 | 1000).array();
        socket.writeInbound(Unpooled.wrappedBuffer(frame, 0, bytes));
        return socket;
    }

    @Test
    void unfinishedFramesShareOneLimitThatWholeOnesPass() {
        EmbeddedChannel first = sending(600);
        assertThat(refusals).isZero();
        EmbeddedChannel second = sending(600);
        assertThat(refusals).isOne();
        sending(1008).finishAndReleaseAll();
        assertThat(refusals).isOne();

        second.finishAndReleaseAll();
        assertThat(all).hasValue(600);
        first.writeInbound(Unpooled.wrappedBuffer(new byte[408]));
        assertThat(all).hasValue(0);
        first.finishAndReleaseAll();
    }
}
