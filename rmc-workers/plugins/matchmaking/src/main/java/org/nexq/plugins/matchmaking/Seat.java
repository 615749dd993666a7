package org.nexq.plugins.matchmaking;

/**
 * A player's place in a gathering.
 *
 * @param connectionId the connection that it ends with, or {@link #FOR_GOOD}
 * @param seats 1, plus the guests at the player's console
 * @param turn rises in the order of joining
 */
record Seat(long gid, long pid, long connectionId, int seats, long turn) {
    static final long FOR_GOOD = 0;

    /** The same seat, held by another connection. */
    Seat on(long connection) {
        return new Seat(gid, pid, connection, seats, turn);
    }
}
