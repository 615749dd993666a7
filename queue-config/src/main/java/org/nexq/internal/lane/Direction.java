package org.nexq.internal.lane;

import java.nio.file.Path;
import java.util.Locale;

/** The two queues of a lane. */
public enum Direction {
    /** From the front to the worker. */
    REQUEST,
    /** From the worker to the front. */
    RETURN;

    Direction opposite() {
        return this == REQUEST ? RETURN : REQUEST;
    }

    Path segment(Path lane, long number) {
        return lane.resolve(name().toLowerCase(Locale.ROOT) + "-" + number);
    }
}
