package org.nexq.plugins.datastore;

import org.nexq.model.U8;

/**
 * How a rating slot takes ratings.
 *
 * @param flags 0x4 a second rating replaces the first, 0x8 a negative one counts as 0, 0x10 the owner may not rate
 * @param rangeFlags 0x2 enforces the minimum, and 0x4 the maximum
 * @param lockType when a player may rate again: 0 at once, 1 after {@code lockDuration} seconds, 2 at {@code lockHour} of
 *     a later day, 3 never
 * @param lockDuration for type 2: -1 to -7 next week's Monday to Sunday, -17 the first of next month, or a count of days
 */
public record RatingRules(
        @U8 int flags,
        @U8 int rangeFlags,
        @U8 int lockType,
        long initialValue,
        int min,
        int max,
        byte lockHour,
        short lockDuration) {}
