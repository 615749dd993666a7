package org.nexq.plugins.datastore;

import org.nexq.model.DateTime;
import org.nexq.model.Inline;
import org.nexq.model.Pid;

/** The ratings in a slot, and the caller's part in them. */
@Inline
public record RatingWithLog(RatingInfo rating, Log log) {
    /** A player's last rating, and until when they cannot rate again. */
    public record Log(boolean rated, @Pid long pid, int value, DateTime lockedUntil) {}
}
