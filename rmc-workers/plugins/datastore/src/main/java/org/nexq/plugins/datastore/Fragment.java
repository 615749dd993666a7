package org.nexq.plugins.datastore;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A piece of SQL with its arguments. */
record Fragment(String sql, List<Object> arguments) {
    static Fragment of(String sql, Object... arguments) {
        return new Fragment(sql, List.of(arguments));
    }

    /** Puts each part in the place of a {@code %s}. */
    static Fragment format(String pattern, Fragment... parts) {
        return new Fragment(
                pattern.formatted(Stream.of(parts).map(Fragment::sql).toArray()), argumentsOf(List.of(parts)));
    }

    static Fragment allOf(List<Fragment> conditions) {
        return new Fragment(
                conditions.isEmpty()
                        ? "TRUE"
                        : conditions.stream().map(Fragment::sql).collect(Collectors.joining(") AND (", "(", ")")),
                argumentsOf(conditions));
    }

    private static List<Object> argumentsOf(List<Fragment> parts) {
        return parts.stream().flatMap(part -> part.arguments.stream()).toList();
    }
}
