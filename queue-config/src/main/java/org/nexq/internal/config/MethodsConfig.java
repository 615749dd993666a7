package org.nexq.internal.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code methods} section. An entry is a protocol's id, or that and a method's, as in {@code 109:4}.
 *
 * @param allow null for every method
 * @param custom those to which the game gives a meaning of its own, so that no stock plugin serves them
 */
public record MethodsConfig(
        @Nullable List<String> allow,
        @Setting("[]") List<String> deny,
        @Setting("[]") List<String> custom) {
    public MethodsConfig {
        InvalidKey.require(
                allow == null || !allow.isEmpty(), "allow", "must list something; leave it out to allow all");
        allow = allow == null || (allow.size() == 1 && allow.get(0).equalsIgnoreCase("all"))
                ? null
                : entries("allow", allow);
        deny = entries("deny", deny);
        custom = entries("custom", custom);
    }

    /** What the top level denies stays denied in a game that has a list of its own. */
    MethodsConfig alsoDenying(List<String> more) {
        return new MethodsConfig(
                allow, Stream.concat(deny.stream(), more.stream()).distinct().toList(), custom);
    }

    public boolean permits(int protocol, int method, boolean stock) {
        List<String> names = List.of(Integer.toString(protocol), protocol + ":" + method);
        return (allow == null || !Collections.disjoint(allow, names))
                && Collections.disjoint(deny, names)
                && (!stock || Collections.disjoint(custom, names));
    }

    /** An entry that is no id would leave a method open in silence, so it is refused. */
    private static List<String> entries(String key, List<String> typed) {
        List<String> entries = new ArrayList<>();
        for (String entry : String.join(",", typed).split(",", -1)) {
            if (!entry.isBlank()) {
                InvalidKey.require(
                        entry.strip().matches("\\d{1,5}(:\\d{1,5})?"),
                        key,
                        "must list ids as 'nexq methods' prints them, such as '109' or '109:4', not \"" + entry.strip()
                                + '"');
                entries.add(entry.strip().replaceAll("\\b0+(?=\\d)", ""));
            }
        }
        return List.copyOf(entries);
    }
}
