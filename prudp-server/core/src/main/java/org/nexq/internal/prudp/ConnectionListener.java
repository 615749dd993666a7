package org.nexq.internal.prudp;

import org.nexq.internal.kerberos.ServerTicket;

/**
 * Hears what happens to connections. It is called only from {@link PrudpEngine#receive}, {@link PrudpEngine#tick} and
 * {@link PrudpEngine#flush}, and may use any connection from there, but not those three methods.
 */
public interface ConnectionListener {
    /**
     * Whether another server has accepted the CONNECT with this {@link Connection#ticketUse}, so that it is refused.
     */
    default boolean acceptedElsewhere(long ticketUse) {
        return false;
    }

    /** Whether a ticket that is otherwise valid must be refused. */
    default boolean isRevoked(ServerTicket ticket) {
        return false;
    }

    /**
     * A packet has been dropped for a reason that may keep its client from ever connecting. This can come for each
     * packet of a flood. The arguments are valid during the call only.
     *
     * @param signature the connection signature that the packet should have been signed with, or empty
     */
    default void onRejected(Drop reason, Address from, byte[] bytes, int offset, int length, byte[] signature) {}

    void onConnect(Connection connection);

    /** A whole message, never empty. The bytes are valid during the call only. */
    void onMessage(Connection connection, byte[] bytes, int offset, int length);

    /** The one verdict on a tracked message. A message reported lost may still have arrived. */
    default void onDelivery(Connection connection, long token, boolean acknowledged) {}

    /** The last event of a connection, exactly once. A client's failed handshake has no other. */
    void onClose(Connection connection, CloseCause reason);
}
