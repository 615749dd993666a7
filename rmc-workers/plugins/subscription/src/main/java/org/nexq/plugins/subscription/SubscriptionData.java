package org.nexq.plugins.subscription;

import org.nexq.model.Base;
import org.nexq.model.Data;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;

/** A player's data. In a request the pid is ignored. */
public record SubscriptionData(
        @Pid long pid, @Max(4096) @QBuffer byte[] data) implements Data {
    /** That of a player who is online. No source says what the flag means, and it is always true. */
    public record Active(@Base SubscriptionData base, boolean flag) {}
}
