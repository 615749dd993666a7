package org.nexq.api;

import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.store.Sql;
import org.nexq.model.Game;
import org.slf4j.Logger;

/** A plugin's view of the running server. Safe to keep, and to use from any thread. */
public interface Context {
    /** Returns the game's settings, such as its NEX version. */
    Game game();

    /** Returns the plugin's logger. In a handler, each line of any SLF4J logger carries the player and the method. */
    Logger logger();

    /** Returns the clock, in UTC. Use it in place of the system's, so that tests can move it. */
    Clock clock();

    /** Returns the session directory. */
    Sessions sessions();

    /**
     * Returns the transaction of the handler that this thread is running. Ask anew in each handler.
     *
     * @throws IllegalStateException on a thread of the plugin's own, outside {@link #atomically}
     */
    Sql sql();

    /** Returns the issuer of tickets, for plugins that log players in. */
    Tickets tickets();

    /**
     * Returns the implementation of a hook, if a plugin {@linkplain Setup#provide supplies} one.
     *
     * @throws IllegalStateException during {@link Plugin#setup}, when other plugins may not have supplied their hooks yet
     */
    <T> Optional<T> hook(Class<T> hook);

    /**
     * Runs work from a thread of the plugin's own as if it were a handler: its SQL, directory writes and pushes take
     * effect together when it returns, and not at all if it throws. Within a handler, a failure undoes only this work.
     */
    void atomically(Runnable work);

    /**
     * Adds an entry to a player's history. Like a push, it takes effect only if the handler does, and never waits.
     *
     * @param type lower-case letters, digits and hyphens. The history shows it as {@code PLUGIN.TYPE}.
     * @param details up to 1,024 characters in all
     */
    void addHistory(long pid, String type, Map<String, String> details);

    /**
     * For a plugin that keeps lobbies: tells the history and the {@linkplain Handlers#onLobby listeners} of a change.
     * It takes effect only if the handler does.
     */
    void announce(LobbyEvent.Kind kind, long lobbyId, long pid);

    /**
     * In a {@linkplain Protocol#partitioned partitioned} method, waits until no other call on any node works on this
     * key. Call it before reading what the method will change. If the call has written or locked anything already, has
     * entered another partition, or is within {@link #atomically}, it starts over with its whole serial group to
     * itself. In any other handler, and in a hook, this does nothing.
     *
     * @return whether what the call has read so far may be out of date
     */
    boolean enterPartition(long key);

    /** Restarts a {@linkplain Protocol#partitioned partitioned} method so that it runs alone in its serial group, unless it does already. */
    void enterAllPartitions();
}
