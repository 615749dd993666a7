package org.nexq.api;

/** A metric that only rises. What a handler adds stays counted even if the handler fails. */
public interface Counter {
    /** Adds an amount, which must not be negative. */
    void add(long amount);

    /** Adds one. */
    default void increment() {
        add(1);
    }
}
