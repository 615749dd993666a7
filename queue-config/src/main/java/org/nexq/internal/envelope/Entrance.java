package org.nexq.internal.envelope;

/** The endpoint through which a caller came in. */
public enum Entrance {
    AUTH,
    SECURE,
    HPP;

    static final Entrance[] ALL = values();
}
