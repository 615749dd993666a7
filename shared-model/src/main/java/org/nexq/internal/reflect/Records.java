package org.nexq.internal.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reflection on records. */
public final class Records {
    private Records() {}

    /** As {@code equals}, but arrays count by their contents, also within records and lists. */
    public static boolean deepEquals(@Nullable Object one, @Nullable Object other) {
        if (one instanceof List<?> list && other instanceof List<?> others) {
            return list.size() == others.size()
                    && IntStream.range(0, list.size()).allMatch(i -> deepEquals(list.get(i), others.get(i)));
        } else if (one instanceof Record && other != null && one.getClass() == other.getClass()) {
            return Stream.of(one.getClass().getRecordComponents())
                    .allMatch(part -> deepEquals(valueOf(part, one), valueOf(part, other)));
        }
        return Objects.deepEquals(one, other);
    }

    /** Returns one component's value, whatever the record's access. */
    public static Object valueOf(RecordComponent component, Object record) {
        try {
            component.getAccessor().setAccessible(true);
            return component.getAccessor().invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read " + component, e);
        }
    }

    /** Returns the canonical constructor, made accessible. */
    public static Constructor<?> constructor(Class<?> record) {
        try {
            Constructor<?> constructor = record.getDeclaredConstructor(Stream.of(record.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new AssertionError("Every record has a canonical constructor", e);
        }
    }

    /**
     * Returns a copy of a record with each component changed.
     *
     * @throws IllegalArgumentException if its constructor refuses the new values
     */
    public static Object copy(Object record, BiFunction<RecordComponent, Object, Object> change) {
        Object[] values = Stream.of(record.getClass().getRecordComponents())
                .map(part -> change.apply(part, valueOf(part, record)))
                .toArray();
        try {
            return constructor(record.getClass()).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(record.getClass().getSimpleName() + " refuses the changed values", e);
        }
    }
}
