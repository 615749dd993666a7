package org.nexq.client;

/** What tests need of a client and users do not. */
public final class ClientInternals {
    private ClientInternals() {}

    /** How many answers came for calls that had been answered already, or never made. */
    public static long strayReplies(NexClient client) {
        return client.strayReplies();
    }
}
