package org.nexq.internal.status;

/**
 * One way in which one client has failed lately.
 *
 * @param address where it last came from
 * @param detail a reason, an error or a method, as its kind says
 * @param bytes the packet or request, where the cause must be read from that, and otherwise empty
 * @param signature what {@code bytes} must be checked against, or empty
 */
public record ClientFailure(
        String game, Kind kind, String address, String detail, byte[] bytes, byte[] signature, long count, long ageMs) {
    public enum Kind {
        /** A packet whose form, checksum or signature is not the game's. */
        PACKET,
        /** Bytes that are no packet of any dialect. All addresses count together. */
        JUNK,
        /** A CONNECT that was turned away. The detail is the label of its metric. */
        CONNECT,
        /** The detail is the TLS library's message. */
        TLS,
        /** TLS on a port that speaks none. */
        UNWANTED_TLS,
        /** An HPP request that was not signed with the access key. */
        HPP_SIGNATURE,
        NOT_RMC,
        /** The detail is the error. */
        LOGIN,
        /** A client that got its ticket and never came to the secure server. The detail is its pid, if that is known. */
        NO_ARRIVAL,
        /** The detail is the method's ids or name. */
        UNSERVED,
        /** As {@link #UNSERVED}, on the authentication endpoint. */
        UNSERVED_BEFORE_LOGIN,
        /** A connection that was closed for the size of a message. The detail is the key of the limit. */
        TOO_LARGE,
        /** The detail is the method's name, and where its parameters stopped fitting. */
        UNDECODABLE
    }
}
