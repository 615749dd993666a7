package org.nexq.model;

/** A setting that is worked out for each connection unless it is forced. */
public enum Toggle {
    /** Follows what the client negotiates. */
    AUTO,
    /** Always on. */
    ON,
    /** Always off. */
    OFF
}
