package org.nexq.internal.control;

import java.util.List;
import org.nexq.internal.envelope.Entrance;

/** Some of a front's {@code total} matching connections, oldest first. */
public record ConnectionList(int total, List<Row> connections) {
    /** One connection. {@code calls} counts those received, and {@code waiting} those not yet ended. */
    public record Row(
            long connection,
            long clientId,
            long pid,
            Entrance endpoint,
            String address,
            long ageMs,
            long calls,
            int waiting,
            long roundTripNs) {}
}
