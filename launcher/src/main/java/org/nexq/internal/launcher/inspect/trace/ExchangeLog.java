package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Exchanges in the order in which they ended. */
sealed interface ExchangeLog permits LaneLog, UnrunLog {
    /** An exchange, with its end as {@link TraceClock} counts it. */
    record Ended(Exchange exchange, long endNs) {}

    /** The next exchange, or null if there is none for now. */
    @Nullable
    Ended peek() throws IOException;

    /** Removes the exchange that {@link #peek} has shown. */
    Exchange take();
}
