package org.nexq.internal.front.transport.net;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.IoEventLoop;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.LinuxSocket;
import io.netty.channel.unix.FileDescriptor;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;

/**
 * Every socket that a front listens on for the network. One that the previous front had is taken from it and never
 * bound anew, so that nothing which arrives during a handover is refused.
 */
public final class ListeningSockets {
    private final IoTransport transport;
    private final Map<String, Integer> inherited = new HashMap<>();
    private final Map<String, IntSupplier> bound = new LinkedHashMap<>();
    private final List<Channel> tcp = new ArrayList<>();

    public ListeningSockets(IoTransport transport) {
        this.transport = transport;
    }

    public IoTransport transport() {
        return transport;
    }

    /** Listens. Clients wait in the backlog until {@link #start}. */
    public Channel bindTcp(ServerBootstrap bootstrap, InetSocketAddress address) throws IOException {
        String name = nameOf("tcp", address);
        Integer descriptor = inherited.remove(name);
        ChannelFactory<ServerChannel> factory =
                () -> descriptor == null ? transport.newTcpServer(address) : new EpollServerSocketChannel(descriptor);
        bootstrap.channelFactory(factory).option(ChannelOption.AUTO_READ, false);
        ChannelFuture done =
                (descriptor == null ? bootstrap.bind(address) : bootstrap.register()).awaitUninterruptibly();
        if (!done.isSuccess()) {
            throw done.cause() instanceof IOException e ? e : new IOException(done.cause());
        }
        tcp.add(done.channel());
        bound.put(name, () -> Descriptors.of(done.channel()));
        return done.channel();
    }

    UdpSocket bindUdp(IoEventLoop loop, InetSocketAddress address, int bufferBytes, SocketFaults faults)
            throws IOException {
        String name = nameOf("udp", address);
        Integer descriptor = inherited.remove(name);
        UdpSocket socket = descriptor == null
                ? transport.bindUdp(loop, address, bufferBytes, faults)
                : new NativeUdpSocket(loop, LinuxSocket.newSocket(descriptor), address, bufferBytes, faults);
        bound.put(name, () -> ((NativeUdpSocket) socket).descriptor());
        return socket;
    }

    /** Begins to accept, and lets go of the inherited sockets that the config no longer has. */
    public void start() {
        tcp.forEach(listener -> listener.config().setAutoRead(true));
        inherited.values().forEach(descriptor -> Descriptors.close(new FileDescriptor(descriptor)));
        inherited.clear();
    }

    public void pass(HandoverSocket next) {
        next.send(
                new EnvelopeWriter().list(bound.keySet(), EnvelopeWriter::text).toByteArray());
        bound.values().forEach(descriptor -> next.sendDescriptor(descriptor.getAsInt()));
    }

    public void inherit(HandoverSocket previous) {
        previous.receiveEnvelope()
                .list(EnvelopeReader::text)
                .forEach(name -> inherited.put(name, previous.receiveDescriptor()));
    }

    /** Netty puts the name of the system call and its error number before the reason. */
    public static String reasonOf(IOException failedBind) {
        return String.valueOf(failedBind.getMessage()).replaceFirst("^.*: ", "");
    }

    private static String nameOf(String protocol, InetSocketAddress address) {
        return protocol + " "
                + NetUtil.toSocketAddressString(address.getAddress().getHostAddress(), address.getPort());
    }
}
