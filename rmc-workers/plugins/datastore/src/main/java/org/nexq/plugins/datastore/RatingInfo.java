package org.nexq.plugins.datastore;

import org.nexq.model.U32;

/** The ratings in a slot. The total includes the initial value. */
public record RatingInfo(long total, @U32 long count, long initialValue) {
    static final RatingInfo NONE = new RatingInfo(0, 0, 0);
}
