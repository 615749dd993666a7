package org.nexq.api;

/** What a plugin holds about a player, for {@code nexq player}. Both methods run as handlers. */
public interface PlayerData {
    /** Returns all that the plugin holds about the player, in any form that a {@link Command} may return. */
    Object export(long pid) throws Exception;

    /**
     * Deletes all of that, or a part of it. The player has been disconnected, and their close events have run.
     *
     * @return whether more remains. It is then called again in a new transaction, so that no one transaction is long.
     */
    boolean erase(long pid) throws Exception;
}
