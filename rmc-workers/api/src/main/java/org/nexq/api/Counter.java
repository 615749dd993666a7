package org.nexq.api;

/** A metric that only rises. It is not part of a handler's outbox, so a failed handler's counts stand. */
public interface Counter {
    /** Adds an amount, which must not be negative. */
    void add(long amount);

    /** Adds one. */
    default void increment() {
        add(1);
    }
}
