package org.nexq.internal.launcher.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import picocli.CommandLine.TypeConversionException;

/** What the clients do. The calls are those of the diagnostics protocol. */
enum Workload {
    ECHO,
    ECHO_BLOCKING,
    SLEEP,
    FILL,
    IDLE,
    LOGIN,
    /** The datagrams of an Echo with no protocol in them, against {@link BareServer}. */
    BARE;

    static Workload named(String name) {
        for (Workload workload : values()) {
            if (workload.toString().equalsIgnoreCase(name)) {
                return workload;
            }
        }
        String names = Arrays.stream(values()).map(Workload::toString).collect(Collectors.joining(", "));
        throw new TypeConversionException("'" + name + "' is none of " + names);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
