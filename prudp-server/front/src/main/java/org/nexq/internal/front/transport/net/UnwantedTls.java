package org.nexq.internal.front.transport.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.nexq.internal.status.ClientFailure;

/** Closes a plain socket whose first bytes are a TLS handshake, which HTTP would wait on in silence. */
final class UnwantedTls extends ChannelInboundHandlerAdapter {
    private static final int HANDSHAKE_RECORD = 0x16;

    private final SocketFaults faults;

    UnwantedTls(SocketFaults faults) {
        this.faults = faults;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof ByteBuf bytes
                && bytes.isReadable()
                && bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD) {
            bytes.release();
            faults.count(SocketFault.BAD_TLS);
            faults.sample.add(ClientFailure.Kind.UNWANTED_TLS, SocketLimiter.playerOf(context.channel()), "");
            context.close();
        } else {
            context.fireChannelRead(message);
            context.pipeline().remove(this);
        }
    }
}
