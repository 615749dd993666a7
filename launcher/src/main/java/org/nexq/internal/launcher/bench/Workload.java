package org.nexq.internal.launcher.bench;

import java.util.Locale;

/** What the clients do. The first four are calls of the diagnostics protocol. */
enum Workload {
    ECHO,
    ECHO_BLOCKING,
    SLEEP,
    FILL,
    IDLE,
    LOGIN,
    /** Auto-match and leave. */
    MATCH,
    /** Any method of the config's plugins. */
    METHOD;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
