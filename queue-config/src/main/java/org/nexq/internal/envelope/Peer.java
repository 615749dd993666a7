package org.nexq.internal.envelope;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;

/**
 * Who is at the other end of a connection. None of it changes while the connection lasts.
 *
 * @param connection never reused, across restarts and nodes; 0 on HPP
 * @param clientId the 32-bit connection id that clients see
 * @param pid 0 on the auth endpoint, and only a claim on HPP
 * @param minorVersion the negotiated PRUDP minor version, which decides on structure headers
 */
public record Peer(
        long connection, int clientId, long pid, Entrance entrance, int minorVersion, InetSocketAddress address) {

    public void write(EnvelopeWriter out) {
        out.number(connection).integer(clientId).number(pid).constant(entrance).integer(minorVersion);
        out.bytes(address.getAddress().getAddress()).integer(address.getPort());
    }

    public static Peer read(EnvelopeReader in) {
        long connection = in.number();
        int clientId = in.integer();
        long pid = in.number();
        Entrance entrance = in.constant(Entrance.ALL);
        int minorVersion = in.integer();
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.getByAddress(in.bytes()), in.upTo(0xFFFF));
            return new Peer(connection, clientId, pid, entrance, minorVersion, address);
        } catch (UnknownHostException e) {
            throw new MalformedEnvelopeException("an address is neither IPv4 nor IPv6");
        }
    }

    /** The form that a {@link CallEnvelope} carries; the front makes it once for each connection. */
    public byte[] encode() {
        EnvelopeWriter out = new EnvelopeWriter();
        write(out);
        return out.toByteArray();
    }
}
