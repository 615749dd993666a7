package org.nexq.api;

/** The verdict on a {@linkplain Push#tracked tracked} push to one recipient. */
public interface Delivery {
    /** Returns the token that the push was sent with. */
    long token();

    /** Returns the player that it was for, or 0 if it was addressed to a connection that had ended. */
    long pid();

    /** Returns the connection that it was for, or 0 if it was addressed to a player who was not online. */
    long connectionId();

    /** Returns whether the client acknowledged it. If not, it counts as lost. */
    boolean acknowledged();
}
