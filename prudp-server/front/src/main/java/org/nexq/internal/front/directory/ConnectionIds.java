package org.nexq.internal.front.directory;

/** Hands out the two ids of a connection. */
public interface ConnectionIds {
    /** A positive id that no connection has had or will have. */
    long next();

    /** A candidate for the 32-bit id that clients see, which may be 0 or in use. */
    int nextClientId();
}
