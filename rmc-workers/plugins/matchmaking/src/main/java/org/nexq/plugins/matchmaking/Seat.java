package org.nexq.plugins.matchmaking;

/**
 * A player's place in a gathering.
 *
 * @param connectionId the connection that it ends with, or {@link #PERMANENT}
 * @param seats 1, plus the guests at the player's console
 * @param turn rises in the order of joining
 * @param broughtBy the player whose call seated this one and whose limit it counts against, or 0 if it is their own
 * @param byStranger whether that player had no tie to this one, so that the seat gives nobody this player's address
 */
record Seat(long gid, long pid, long connectionId, int seats, long turn, long broughtBy, boolean byStranger) {
    static final long PERMANENT = 0;

    /** A seat that a player takes by their own call. */
    static Seat own(long gid, long pid, long connectionId, int seats, long turn) {
        return new Seat(gid, pid, connectionId, seats, turn, 0, false);
    }

    /** The same seat, after its player has asked for it on this connection. */
    Seat claimedOn(long connection) {
        return new Seat(gid, pid, connection, seats, turn, broughtBy, false);
    }
}
