package org.nexq.internal.front.transport.net;

import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** The two ways to reach the operating system. A loop and its sockets must use the same one. */
public enum IoTransport {
    EPOLL,
    NIO;

    /** Returns epoll where its native code loads, and NIO elsewhere. */
    public static IoTransport fastest() {
        try {
            Epoll.ensureAvailability();
            Libc.link();
            return EPOLL;
        } catch (LinkageError e) {
            Throwable cause = e.getCause() != null ? e.getCause() : e;
            LoggerFactory.getLogger(IoTransport.class)
                    .info("Using NIO, as epoll is not available: {}", cause.toString());
            return NIO;
        }
    }

    public IoHandlerFactory ioHandlers() {
        return this == EPOLL ? EpollIoHandler.newFactory() : NioIoHandler.newFactory();
    }

    /** Binds a socket. Call it on the loop's thread. */
    public UdpSocket bindUdp(IoEventLoop loop, InetSocketAddress address, int bufferBytes, SocketFaults faults)
            throws IOException {
        if (this == EPOLL) {
            return new NativeUdpSocket(loop, address, bufferBytes, faults);
        }
        var socket = new NioUdpSocket(loop, address, bufferBytes, faults);
        return address.getAddress().isAnyLocalAddress() ? new NioWildcardSocket(socket, bufferBytes) : socket;
    }

    ServerChannel newTcpServer(InetSocketAddress address) {
        var family =
                address.getAddress() instanceof Inet6Address ? SocketProtocolFamily.INET6 : SocketProtocolFamily.INET;
        return this == EPOLL
                ? new EpollServerSocketChannel(family)
                : new NioServerSocketChannel(SelectorProvider.provider(), family);
    }

    public ServerChannel newDomainServer() {
        return this == EPOLL ? new EpollServerDomainSocketChannel() : new NioServerDomainSocketChannel();
    }

    public SocketAddress domainAddress(Path path) {
        return this == EPOLL ? new DomainSocketAddress(path.toString()) : UnixDomainSocketAddress.of(path);
    }
}
