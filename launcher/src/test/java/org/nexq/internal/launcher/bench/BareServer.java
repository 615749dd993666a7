package org.nexq.internal.launcher.bench;

import io.netty.channel.ManualIoEventLoop;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.nexq.internal.front.transport.net.FailureSample;
import org.nexq.internal.front.transport.net.IoTransport;
import org.nexq.internal.front.transport.net.SocketFaults;
import org.nexq.internal.front.transport.net.UdpSocket;
import org.nexq.internal.process.Failure;

/**
 * The floor: the front's socket code with no protocol behind it, to answer {@link BareProtocol}. It sends more than it
 * receives and asks no questions, so it listens on loopback only.
 */
final class BareServer {
    private BareServer() {}

    /** Serves until the thread is interrupted. */
    static void serve(int port, int bufferBytes, PrintWriter out) {
        IoTransport transport = IoTransport.fastest();
        var loop = new ManualIoEventLoop(Thread.currentThread(), transport.ioHandlers());
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        byte[] reply = new byte[UdpSocket.MAX_DATAGRAM_BYTES + BareProtocol.ACK_BYTES];
        try (UdpSocket socket =
                transport.bindUdp(loop, address, bufferBytes, new SocketFaults(new FailureSample("")))) {
            socket.start((from, bytes, length, nowNs) -> {
                if (length > BareProtocol.ACK_BYTES) {
                    socket.send(from, reply, 0, length + BareProtocol.ACK_BYTES);
                }
            });
            out.println("ready");
            while (!Thread.currentThread().isInterrupted()) {
                loop.run(Generator.SECOND_NS);
                socket.flush();
            }
        } catch (IOException e) {
            throw Failure.runtime("Cannot listen on UDP port " + port, e);
        }
    }
}
