package org.nexq.internal.front.transport.net;

import io.netty.channel.Channel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.Socket;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.envelope.EnvelopeReader;

/**
 * The Unix socket between a front and the one that replaces it. It carries frames, each behind its length, and open
 * descriptors. Every method blocks, and throws an {@link UncheckedIOException} if the other side has gone or stays
 * silent for too long.
 */
public final class HandoverSocket {
    private static final int BUFFER_BYTES = 256 << 10;

    private final Socket socket;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    private Duration timeout = Duration.ofSeconds(2);

    private HandoverSocket(Socket socket) {
        this.socket = socket;
    }

    public static HandoverSocket connect(Path path) throws IOException {
        Socket socket = Socket.newSocketDomain();
        if (!socket.connect(new DomainSocketAddress(path.toString()))) {
            throw new IOException("the serving front takes no connection");
        }
        return new HandoverSocket(socket);
    }

    /** Uses the socket of a channel, whose loop must not turn meanwhile. */
    public static HandoverSocket of(Channel channel) {
        return new HandoverSocket(new Socket(Descriptors.of(channel)));
    }

    /** Sets how long each later wait may take. */
    public void setTimeout(Duration longest) {
        timeout = longest;
    }

    /** Sends a line of the control protocol. */
    public void request(ControlRequest request) {
        write(ControlProtocol.line(request));
    }

    public void send(byte[] frame) {
        write(ByteBuffer.allocate(Integer.BYTES).putInt(frame.length).array());
        write(frame);
    }

    public byte[] receive() {
        return read(ByteBuffer.wrap(read(Integer.BYTES)).getInt());
    }

    public EnvelopeReader receiveEnvelope() {
        byte[] frame = receive();
        return new EnvelopeReader().wrap(frame, 0, frame.length);
    }

    public void sendDescriptor(int descriptor) {
        try {
            while (socket.sendFd(descriptor) == 0) {
                await(Libc.POLLOUT);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int receiveDescriptor() {
        try {
            while (true) {
                int descriptor = socket.recvFd();
                if (descriptor > 0) {
                    return descriptor;
                } else if (descriptor < 0) {
                    throw gone();
                }
                await(Libc.POLLIN);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void close() {
        Descriptors.close(socket);
    }

    private void write(byte[] bytes) {
        try {
            for (int done = 0; done < bytes.length; ) {
                int part = Math.min(BUFFER_BYTES, bytes.length - done);
                int written = socket.write(buffer.put(0, bytes, done, part), 0, part);
                if (written == 0) {
                    await(Libc.POLLOUT);
                }
                done += written;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It never reads ahead, since a descriptor is lost if its byte is read as data. */
    private byte[] read(int length) {
        byte[] bytes = new byte[length];
        try {
            for (int done = 0; done < length; ) {
                int count = socket.read(buffer, 0, Math.min(BUFFER_BYTES, length - done));
                if (count < 0) {
                    throw gone();
                } else if (count == 0) {
                    await(Libc.POLLIN);
                }
                buffer.get(0, bytes, done, count);
                done += count;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }

    private void await(int event) throws SocketTimeoutException {
        if (Libc.poll(new int[] {socket.intValue(), event}, 1, (int) timeout.toMillis()) == 0) {
            throw new SocketTimeoutException("the other front was silent for " + timeout.toMillis() + " ms");
        }
    }

    private static EOFException gone() {
        return new EOFException("the other front closed its socket");
    }
}
