package org.nexq.internal.launcher.inspect.decode;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A UDP datagram of a capture. */
public record Datagram(Instant time, InetSocketAddress from, InetSocketAddress to, byte[] payload) {
    private static final int ETHERNET = 1;
    private static final int VLAN_TAG_BYTES = 4;
    private static final Set<Integer> VLAN_TYPES = Set.of(0x8100, 0x88A8);
    private static final int UDP = 17;
    private static final int UDP_HEADER_BYTES = 8;
    private static final int IPV6_HEADER_BYTES = 40;
    private static final int FRAGMENT_BITS = 0x3FFF;

    /** The bytes before the IP header, by libpcap's link type: loopback, Ethernet, raw IP, and Linux's "any" device. */
    private static final Map<Integer, Integer> LINK_HEADER_BYTES =
            Map.of(0, 4, 108, 4, ETHERNET, 14, 12, 0, 228, 0, 229, 0, 113, 16, 276, 20);

    static boolean reads(int linkType) {
        return LINK_HEADER_BYTES.containsKey(linkType);
    }

    /** Returns what a frame carries, or null if that is not a whole UDP datagram. */
    public static @Nullable Datagram of(int linkType, Instant time, byte[] frame) {
        ByteBuffer bytes = ByteBuffer.wrap(frame);
        try {
            int ip = LINK_HEADER_BYTES.getOrDefault(linkType, frame.length);
            while (linkType == ETHERNET && VLAN_TYPES.contains((int) bytes.getChar(ip - 2))) {
                ip += VLAN_TAG_BYTES;
            }
            int version = bytes.get(ip) >> 4;
            if (version == 4 && bytes.get(ip + 9) == UDP && (bytes.getChar(ip + 6) & FRAGMENT_BITS) == 0) {
                return read(time, bytes, ip + 12, 4, ip + 4 * (bytes.get(ip) & 0xF));
            }
            return version == 6 && bytes.get(ip + 6) == UDP
                    ? read(time, bytes, ip + 8, 16, ip + IPV6_HEADER_BYTES)
                    : null;
        } catch (IndexOutOfBoundsException | UnknownHostException cutShort) {
            return null;
        }
    }

    private static Datagram read(Instant time, ByteBuffer frame, int addresses, int addressBytes, int udp)
            throws UnknownHostException {
        return new Datagram(
                time,
                new InetSocketAddress(
                        InetAddress.getByAddress(slice(frame, addresses, addressBytes)), frame.getChar(udp)),
                new InetSocketAddress(
                        InetAddress.getByAddress(slice(frame, addresses + addressBytes, addressBytes)),
                        frame.getChar(udp + 2)),
                slice(frame, udp + UDP_HEADER_BYTES, frame.getChar(udp + 4) - UDP_HEADER_BYTES));
    }

    private static byte[] slice(ByteBuffer frame, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, frame.limit());
        byte[] bytes = new byte[length];
        frame.get(offset, bytes);
        return bytes;
    }
}
