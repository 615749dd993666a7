package org.nexq.internal.prudp;

/** The side of the handshake that made a connection, and what that side must remember of it. */
sealed interface Handshake permits Handshake.Accepted, ClientHandshake {
    /**
     * A CONNECT that a server has accepted.
     *
     * @param fingerprint tells a repeat of this CONNECT from a new one
     * @param ticketUse see {@link Connection#ticketUse}
     * @param response the payload of the ack
     */
    record Accepted(long fingerprint, long ticketUse, byte[] response) implements Handshake {}
}
