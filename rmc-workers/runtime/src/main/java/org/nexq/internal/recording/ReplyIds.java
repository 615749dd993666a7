package org.nexq.internal.recording;

import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.internal.reflect.Records;
import org.nexq.model.AnyData;
import org.nexq.model.CodedBy;
import org.nexq.model.Pid;

/**
 * The ids that a server hands out, such as a new lobby's. A replay gets other ones, and must put those into the calls
 * that follow. An id is a number that is a whole reply, or whose name is {@code id} or {@code gid}, or ends in
 * {@code Id} or {@code Gid}, or is the plural of such a name.
 */
public final class ReplyIds {
    /** A parameter is called arg0 if its class was compiled without names. */
    private static final Pattern NAME = Pattern.compile("(g?id|.*(Id|Gid))s?|arg\\d+");

    private ReplyIds() {}

    /** The ids in a reply, in order. */
    public static List<Long> of(DeclaredType type, Object reply) {
        List<Long> ids = new ArrayList<>();
        map(type, "id", reply, id -> {
            ids.add(id);
            return id;
        });
        return ids;
    }

    /** Returns a parameter's value with some of its ids replaced. */
    public static Object replace(Parameter parameter, Object value, Map<Long, Long> replacements) {
        return map(
                DeclaredType.of(parameter.getAnnotatedType()),
                parameter.getName(),
                value,
                id -> replacements.getOrDefault(id, id));
    }

    private static Object map(DeclaredType type, String name, Object value, LongUnaryOperator change) {
        if (type.secret() || type.annotation(Pid.class) != null || type.annotation(CodedBy.class) != null) {
            return value;
        } else if (value instanceof Long id && NAME.matcher(name).matches()) {
            return change.applyAsLong(id);
        } else if (value instanceof Integer id && NAME.matcher(name).matches()) {
            return (int) change.applyAsLong(Integer.toUnsignedLong(id));
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> map(type.arguments().get(0), name, present, change));
        } else if (value instanceof List<?> list) {
            return list.stream()
                    .map(each -> map(type.arguments().get(0), name, each, change))
                    .toList();
        } else if (value instanceof AnyData holder && holder.value().isPresent()) {
            return AnyData.of((Record) mapRecord(holder.value().get(), change));
        }
        return value instanceof Record ? mapRecord(value, change) : value;
    }

    private static Object mapRecord(Object record, LongUnaryOperator change) {
        return Records.copy(record, (part, value) -> map(DeclaredType.of(part), part.getName(), value, change));
    }
}
