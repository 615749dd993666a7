package org.nexq.internal.front.transport.net;

import io.netty.channel.IoEvent;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandle;
import io.netty.channel.epoll.EpollIoOps;
import io.netty.channel.epoll.LinuxSocket;
import io.netty.channel.unix.FileDescriptor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.Receiver;

/** A UDP socket on Netty's epoll loop that reads and writes a batch with each system call, and makes no garbage. */
final class NativeUdpSocket implements UdpSocket {
    /** Bounds a turn of the loop, so that a flood cannot keep replies and timers waiting. */
    private static final int BATCHES_PER_TURN = 4;

    private static final int SOL_SOCKET = 1;
    private static final int SO_MEMINFO = 55;
    private static final int SK_MEMINFO_DROPS = 8;

    private final IoEventLoop loop;
    private final LinuxSocket socket;
    private final SocketFaults faults;
    private final int receiveBufferBytes;
    private DatagramBatch incoming;
    private DatagramBatch outgoing;
    private final byte[] datagram = new byte[MAX_DATAGRAM_BYTES];
    private final Address sender = new Address();
    private int unsent;
    private @Nullable IoRegistration registration;

    NativeUdpSocket(IoEventLoop loop, InetSocketAddress address, int bufferBytes, SocketFaults faults)
            throws IOException {
        this(
                loop,
                LinuxSocket.newSocketDgram(address.getAddress() instanceof Inet6Address),
                address,
                bufferBytes,
                faults);
    }

    /** Binds the socket, unless a previous front has. */
    NativeUdpSocket(
            IoEventLoop loop, LinuxSocket socket, InetSocketAddress address, int bufferBytes, SocketFaults faults)
            throws IOException {
        boolean ipv6 = address.getAddress() instanceof Inet6Address;
        boolean wildcard = address.getAddress().isAnyLocalAddress();
        this.loop = loop;
        this.faults = faults;
        incoming = new DatagramBatch(ipv6, wildcard);
        outgoing = new DatagramBatch(ipv6, wildcard);
        this.socket = socket;
        try {
            socket.setReceiveBufferSize(bufferBytes);
            socket.setSendBufferSize(bufferBytes);
            if (wildcard) {
                socket.setIntOpt(
                        ipv6 ? Libc.IPPROTO_IPV6 : Libc.IPPROTO_IP, ipv6 ? Libc.IPV6_RECVPKTINFO : Libc.IP_PKTINFO, 1);
            }
            if (socket.localAddress().getPort() == 0) {
                socket.bind(address);
            }
            // Linux reports twice what it granted, the other half being for its own bookkeeping.
            receiveBufferBytes = socket.getReceiveBufferSize() / 2;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    int descriptor() {
        return socket.intValue();
    }

    @Override
    public void start(Receiver receiver) {
        registration = loop.register(new Reader(receiver)).syncUninterruptibly().getNow();
        registration.submit(EpollIoOps.EPOLLIN);
    }

    @Override
    public void send(Address to, byte[] bytes, int offset, int length) {
        if (length > MAX_DATAGRAM_BYTES) {
            faults.count(SocketFault.DATAGRAM_NOT_SENT);
            return;
        }
        outgoing.put(unsent++, to, bytes, offset, length);
        if (unsent == outgoing.capacity) {
            flush();
            outgoing = outgoing.grown();
        }
    }

    @Override
    public void flush() {
        int next = 0;
        while (next < unsent && socket.isOpen()) {
            int sent = Libc.sendmmsg(socket.intValue(), outgoing.address(next), unsent - next, 0);
            if (sent >= 0) {
                next += sent;
            } else if (Libc.errno() != Libc.EINTR) {
                // A full buffer refuses them all. Any other error is about the first datagram's destination.
                int dropped = Libc.errno() == Libc.EAGAIN ? unsent - next : 1;
                faults.count(SocketFault.DATAGRAM_NOT_SENT, dropped);
                next += dropped;
            }
        }
        unsent = 0;
    }

    @Override
    public InetSocketAddress localAddress() {
        return socket.localAddress();
    }

    @Override
    public int receiveBufferBytes() {
        return receiveBufferBytes;
    }

    @Override
    public long kernelDrops() {
        var info = ByteBuffer.allocate((SK_MEMINFO_DROPS + 1) * Integer.BYTES).order(ByteOrder.nativeOrder());
        try {
            socket.getRawOpt(SOL_SOCKET, SO_MEMINFO, info);
            return Integer.toUnsignedLong(info.getInt(SK_MEMINFO_DROPS * Integer.BYTES));
        } catch (IOException notOnThisKernel) {
            return 0;
        }
    }

    @Override
    public void close() {
        if (registration != null) {
            registration.cancel();
        }
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Reader implements EpollIoHandle {
        private final Receiver receiver;

        Reader(Receiver receiver) {
            this.receiver = receiver;
        }

        @Override
        public FileDescriptor fd() {
            return socket;
        }

        @Override
        public void handle(IoRegistration registration, IoEvent event) {
            for (int batch = 0; batch < BATCHES_PER_TURN; batch++) {
                int received = Libc.recvmmsg(socket.intValue(), incoming.address(0), incoming.capacity, 0, 0);
                long nowNs = System.nanoTime();
                for (int i = 0; i < received; i++) {
                    deliver(i, nowNs);
                }
                if (received < incoming.capacity) {
                    return;
                }
                incoming = incoming.grown();
            }
        }

        private void deliver(int index, long nowNs) {
            int length = incoming.receivedLength(index);
            if (length > MAX_DATAGRAM_BYTES) {
                faults.count(SocketFault.DATAGRAM_TOO_LARGE);
                return;
            }
            incoming.get(index, datagram, length);
            receiver.onDatagram(incoming.sender(index, sender), datagram, length, nowNs);
        }

        @Override
        public void close() {
            NativeUdpSocket.this.close();
        }
    }
}
