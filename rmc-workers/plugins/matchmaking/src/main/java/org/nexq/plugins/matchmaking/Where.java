package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** The conditions of a query, all of which must hold, with their arguments. */
final class Where {
    private final StringJoiner text = new StringJoiner(" AND ").setEmptyValue("TRUE");
    private final List<Object> arguments = new ArrayList<>();

    Where and(String condition, Object... values) {
        text.add(condition);
        Collections.addAll(arguments, values);
        return this;
    }

    Where and(Where other) {
        return and(other.toString(), other.arguments());
    }

    Where and(String column, List<Range> alternatives) {
        if (alternatives.isEmpty()) {
            return this;
        }
        if (alternatives.size() == 1
                && alternatives.get(0).low() == alternatives.get(0).high()) {
            return and(column + " = ?", alternatives.get(0).low());
        }
        if (alternatives.stream().allMatch(range -> range.low() == range.high())) {
            return and(column + " IN (?)", alternatives.stream().map(Range::low).toList());
        }
        StringJoiner any = new StringJoiner(" OR ", "(", ")");
        for (Range range : alternatives) {
            any.add(column + " BETWEEN ? AND ?");
            Collections.addAll(arguments, range.low(), range.high());
        }
        return and(any.toString());
    }

    Object[] arguments() {
        return arguments.toArray();
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
