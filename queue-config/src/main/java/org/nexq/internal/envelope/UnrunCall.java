package org.nexq.internal.envelope;

import java.time.Instant;

/**
 * A call that the front answered itself, with an error, so that no lane holds it.
 *
 * @param sentName the method's name if the call gave one, as verbose RMC does, and otherwise empty
 * @param body the start of its parameters, which had {@code length} bytes
 */
public record UnrunCall(
        Instant ended,
        long waitedNs,
        String game,
        Peer peer,
        int protocol,
        int method,
        String sentName,
        int length,
        byte[] body,
        int error,
        String reason) {}
