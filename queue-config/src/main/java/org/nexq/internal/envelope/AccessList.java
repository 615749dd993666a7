package org.nexq.internal.envelope;

import java.util.List;

/**
 * The bans and the maintenance of all games. A game's name is empty where all are meant.
 *
 * @param version differs after each change, and is 0 before the first
 */
public record AccessList(long version, List<Ban> bans, List<String> maintenance) {
    /** Its expiry is in epoch milliseconds, or is {@code Long.MAX_VALUE} for a permanent ban. */
    public record Ban(String game, long pid, long expiresMs) {}
}
