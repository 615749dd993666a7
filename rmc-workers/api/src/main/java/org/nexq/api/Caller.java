package org.nexq.api;

import java.net.InetSocketAddress;

/** Who is at the other end of a connection, or of an HPP request. Immutable. */
public interface Caller {
    /** Returns the player's verified principal id, or 0 on the auth endpoint. */
    long pid();

    /**
     * Returns the connection's id: positive, and never used again, even after a restart or on another node. Key clean-up
     * on this and not on the pid, since a player may be back before the old connection has timed out. It is 0 on HPP.
     */
    long connectionId();

    /** Returns the unsigned 32-bit connection id that clients see (the RVCID), unique among live connections only. */
    long rvConnectionId();

    /** Returns the address that the packets come from. */
    InetSocketAddress address();

    /** Returns the endpoint that the client has reached. */
    Endpoint endpoint();

    /** Returns the negotiated PRUDP minor version, or 0 where none is negotiated. */
    int minorVersion();
}
