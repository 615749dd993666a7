package org.nexq.internal.envelope;

import java.net.InetSocketAddress;
import org.nexq.api.Endpoint;

/**
 * Who is at the other end of a connection. None of it changes while the connection lasts.
 *
 * @param connection never reused, across restarts and nodes; 0 on HPP
 * @param clientId the 32-bit connection id that clients see
 * @param pid 0 on the auth endpoint, and only a claim on HPP
 * @param minorVersion the negotiated PRUDP minor version, which decides on structure headers
 */
public record Peer(
        long connection,
        int clientId,
        long pid,
        Endpoint endpoint,
        int minorVersion,
        InetSocketAddress address,
        int virtualPort) {
    /** A peer whose virtual port is of no account, as on HPP. */
    public Peer(
            long connection, int clientId, long pid, Endpoint endpoint, int minorVersion, InetSocketAddress address) {
        this(connection, clientId, pid, endpoint, minorVersion, address, 0);
    }

    /** All guests share one pid, though they are strangers to each other. */
    public boolean isGuest() {
        return pid == 100;
    }

    /** The form that a {@link CallEnvelope} carries; the front makes it once for each connection. */
    public byte[] encode() {
        return new EnvelopeWriter().value(this).toByteArray();
    }
}
