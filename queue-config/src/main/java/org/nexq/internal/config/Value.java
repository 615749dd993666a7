package org.nexq.internal.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A part of a YAML document that knows its place. Scalars stay text until a key's type says what they are. */
sealed interface Value {
    /** Where this was typed, such as {@code nexq.yaml line 4}. */
    String place();

    /** A key with nothing after it. */
    record Absent(String place) implements Value {}

    record Text(String place, String text) implements Value {}

    record Sequence(String place, List<Value> items) implements Value {}

    record Mapping(String place, Map<String, Value> entries) implements Value {}

    /** The place of the deepest part that exists along a path of keys. */
    default String placeOf(List<String> path) {
        Value child = path.isEmpty() ? null : child(path.get(0));
        return child == null ? place() : child.placeOf(path.subList(1, path.size()));
    }

    /** The entry whose key is spelt like {@code name}. */
    default @Nullable Value child(String name) {
        if (this instanceof Mapping mapping) {
            for (Map.Entry<String, Value> entry : mapping.entries().entrySet()) {
                if (Spelling.fold(entry.getKey()).equals(Spelling.fold(name))) {
                    return entry.getValue();
                }
            }
        }
        return null;
    }
}
