package org.nexq.internal.prudp;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;

/**
 * An IP address and port, with IPv4 in its IPv6-mapped form. It is mutable so that one object can serve every incoming
 * datagram; the engine copies what it keeps. A peer's address also carries the local address that the peer called,
 * which is where answers must leave from.
 */
public final class Address {
    private static final long IPV4_MAPPED = 0xFFFF_0000_0000L;

    private long high;
    private long low;
    private int port;
    private long localHigh;
    private long localLow;

    public static Address of(InetSocketAddress address) {
        ByteBuffer ip = ByteBuffer.wrap(address.getAddress().getAddress());
        return ip.remaining() == Integer.BYTES
                ? new Address().setIpv4(ip.getInt(), address.getPort())
                : new Address().set(ip.getLong(), ip.getLong(), address.getPort());
    }

    public Address setIpv4(int ip, int port) {
        return set(0, mapped(ip), port);
    }

    /** Takes the big-endian halves of the 128-bit address. */
    public Address set(long high, long low, int port) {
        this.high = high;
        this.low = low;
        this.port = port;
        return this;
    }

    /** Takes the halves of the local address. Zeros leave the choice to the system. */
    public Address setLocal(long high, long low) {
        localHigh = high;
        localLow = low;
        return this;
    }

    public Address setLocalIpv4(int ip) {
        return setLocal(0, mapped(ip));
    }

    public long localHigh() {
        return localHigh;
    }

    public long localLow() {
        return localLow;
    }

    public long high() {
        return high;
    }

    public long low() {
        return low;
    }

    public int port() {
        return port;
    }

    public boolean isLoopback() {
        return isIpv4() ? (low >>> 24 & 0xFF) == 127 : high == 0 && low == 1;
    }

    /** What limits per address count by: an IPv4 address, or an IPv6 /64, since one subscriber owns all of that. */
    public long subscriber() {
        return isIpv4() ? low : high;
    }

    public InetSocketAddress toSocketAddress() {
        try {
            byte[] ip = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
            return new InetSocketAddress(InetAddress.getByAddress(ip), port);
        } catch (UnknownHostException e) {
            throw new AssertionError("16 bytes are an address", e);
        }
    }

    @Override
    public String toString() {
        return toSocketAddress().toString();
    }

    private boolean isIpv4() {
        return high == 0 && (low & ~0xFFFF_FFFFL) == IPV4_MAPPED;
    }

    private static long mapped(int ip) {
        return IPV4_MAPPED | Integer.toUnsignedLong(ip);
    }
}
