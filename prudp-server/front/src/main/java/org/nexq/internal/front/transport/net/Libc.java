package org.nexq.internal.front.transport.net;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.ByteOrder;

/**
 * The C library's {@code poll}, {@code recvmmsg} and {@code sendmmsg}. Netty has the last two as well, but only behind
 * a channel that makes five objects for each datagram.
 */
final class Libc {
    static final int EINTR = 4;
    static final int EAGAIN = 11;
    static final int POLLIN = 1;
    static final int POLLOUT = 4;

    static final int IPPROTO_IP = 0;
    static final int IP_PKTINFO = 8;
    static final int IPPROTO_IPV6 = 41;
    static final int IPV6_RECVPKTINFO = 49;
    static final int IPV6_PKTINFO = 50;

    static {
        // Without this JNA starts ldconfig to list directories, and the C library is loaded already.
        System.getProperties().putIfAbsent("jna.platform.library.path", "");
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    /** Links the calls, or throws a {@link LinkageError}. */
    static void link() {
        if (Native.POINTER_SIZE != Long.BYTES || ByteOrder.nativeOrder() != ByteOrder.LITTLE_ENDIAN) {
            throw new UnsatisfiedLinkError("the structures are laid out for 64-bit little-endian systems");
        }
    }

    static int errno() {
        return Native.getLastError();
    }

    /** Takes one {@code struct pollfd}: the descriptor, and the wanted events in the low half of the second number. */
    static native int poll(int[] descriptor, long count, int timeoutMs);

    static native int recvmmsg(int socket, long messages, int count, int flags, long timeout);

    static native int sendmmsg(int socket, long messages, int count, int flags);
}
