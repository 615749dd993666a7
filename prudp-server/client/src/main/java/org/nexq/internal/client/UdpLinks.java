package org.nexq.internal.client;

import io.netty.channel.IoEvent;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoOps;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectableChannel;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.Address;

/** Opens connected UDP sockets on one NIO loop. They share their buffers, so each costs little more than its file. */
public final class UdpLinks {
    private static final int MAX_DATAGRAM_BYTES = 65_535;

    private final IoEventLoop loop;
    private final ByteBuffer direct = ByteBuffer.allocateDirect(MAX_DATAGRAM_BYTES);
    private final byte[] datagram = new byte[MAX_DATAGRAM_BYTES];

    public UdpLinks(IoEventLoop loop) {
        this.loop = loop;
    }

    /** Call it on the loop. Without a source address the system picks one. */
    public ClientLink open(InetSocketAddress server, @Nullable InetAddress source, ClientLink.Receiver receiver)
            throws IOException {
        boolean ipv6 = server.getAddress() instanceof Inet6Address;
        DatagramChannel channel =
                DatagramChannel.open(ipv6 ? StandardProtocolFamily.INET6 : StandardProtocolFamily.INET);
        try {
            if (source != null) {
                channel.bind(new InetSocketAddress(source, 0));
            }
            channel.configureBlocking(false);
            var link = new UdpLink(channel.connect(server), receiver);
            link.registration = loop.register(link).syncUninterruptibly().getNow();
            link.registration.submit(NioIoOps.READ);
            return link;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    private final class UdpLink implements ClientLink, NioIoHandle {
        private final DatagramChannel channel;
        private final Receiver receiver;
        private final InetSocketAddress localAddress;
        private @Nullable IoRegistration registration;
        private boolean heard;

        UdpLink(DatagramChannel channel, Receiver receiver) throws IOException {
            this.channel = channel;
            this.receiver = receiver;
            localAddress = (InetSocketAddress) channel.getLocalAddress();
        }

        @Override
        public void send(Address to, byte[] bytes, int offset, int length) {
            try {
                channel.write(direct.clear().put(bytes, offset, length).flip());
            } catch (IOException lost) {
                // To the engine it is a lost datagram, which it will send again or time out on.
            }
        }

        /** Reads one datagram. There is seldom a second, and the selector will report it if so. */
        @Override
        public void handle(IoRegistration ready, IoEvent event) {
            try {
                int length = channel.read(direct.clear());
                if (length > 0) {
                    heard = true;
                    direct.get(0, datagram, 0, length);
                    receiver.onBytes(datagram, length);
                }
            } catch (IOException e) {
                // ICMP is not authenticated, so it may end only a handshake.
                if (!heard && e instanceof PortUnreachableException) {
                    receiver.onFailure("nothing listens on that UDP port");
                }
            }
        }

        @Override
        public SelectableChannel selectableChannel() {
            return channel;
        }

        @Override
        public InetSocketAddress localAddress() {
            return localAddress;
        }

        @Override
        public void close() {
            if (registration != null) {
                registration.cancel();
            }
            try {
                channel.close();
            } catch (IOException gone) {
                // A datagram socket has nothing to flush, so there is nothing to report.
            }
        }
    }
}
