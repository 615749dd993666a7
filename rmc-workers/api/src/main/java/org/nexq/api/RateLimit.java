package org.nexq.api;

/**
 * How often each player may do something, such as guess a password. The front keeps the count, so it holds across
 * workers, reloads and all of a player's connections to one node. Before login it counts for each connection.
 *
 * <p>Permits stay spent even if the handler fails. Acquiring them waits for the front, which
 * a {@linkplain Method#nonBlocking non-blocking} method cannot do.
 */
public interface RateLimit {
    /**
     * Takes permits from the caller's allowance.
     *
     * @throws org.nexq.model.NexException {@code RendezVous::LimitExceeded} if fewer are left; none are then taken
     */
    void acquire(Caller caller, int permits);

    /** Takes one permit. */
    default void acquire(Caller caller) {
        acquire(caller, 1);
    }
}
