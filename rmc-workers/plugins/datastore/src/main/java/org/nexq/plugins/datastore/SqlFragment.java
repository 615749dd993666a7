package org.nexq.plugins.datastore;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A piece of SQL with its arguments. */
record SqlFragment(String sql, List<Object> arguments) {
    static SqlFragment of(String sql, Object... arguments) {
        return new SqlFragment(sql, List.of(arguments));
    }

    /** Puts each part in the place of a {@code %s}. */
    static SqlFragment format(String pattern, SqlFragment... parts) {
        return new SqlFragment(
                pattern.formatted(Stream.of(parts).map(SqlFragment::sql).toArray()), argumentsOf(List.of(parts)));
    }

    static SqlFragment allOf(List<SqlFragment> conditions) {
        return new SqlFragment(
                conditions.isEmpty()
                        ? "TRUE"
                        : conditions.stream().map(SqlFragment::sql).collect(Collectors.joining(") AND (", "(", ")")),
                argumentsOf(conditions));
    }

    private static List<Object> argumentsOf(List<SqlFragment> parts) {
        return parts.stream().flatMap(part -> part.arguments.stream()).toList();
    }
}
