package org.nexq.model;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An enum, as the number of its constant. */
final class EnumCodec implements ValueCodec {
    private final Class<?> type;
    private final IntegerCodec number;
    private final Map<Long, Object> constants = new LinkedHashMap<>();
    private final @Nullable Object fallback;

    EnumCodec(Class<?> type, Marks marks) {
        this.type = type;
        number = new IntegerCodec(type, marks);
        for (Object constant : type.getEnumConstants()) {
            Object twin = constants.put(numberOf(constant), constant);
            if (twin != null) {
                throw new IllegalArgumentException(twin + " and " + constant + " have the same number");
            }
        }
        if (constants.isEmpty()) {
            throw new IllegalArgumentException(type.getSimpleName() + " has no constants");
        }
        fallback = marks.take(Default.class).map(mark -> named(mark.value())).orElse(null);
    }

    private Object named(String name) {
        return constants.values().stream()
                .filter(constant -> ((Enum<?>) constant).name().equals(name))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(type.getSimpleName() + " has no constant " + name));
    }

    private static long numberOf(Object constant) {
        return constant instanceof Numbered own ? Integer.toUnsignedLong(own.number()) : ((Enum<?>) constant).ordinal();
    }

    @Override
    public Object read(NexReader in) {
        long value = number.readLong(in);
        Object constant = constants.getOrDefault(value, fallback);
        if (constant == null) {
            throw new DecodeException("no " + type.getSimpleName() + " has the number " + value);
        }
        return constant;
    }

    @Override
    public void write(NexWriter out, Object value) {
        number.writeLong(out, numberOf(value));
    }

    @Override
    public Object absent() {
        return fallback != null ? fallback : constants.values().iterator().next();
    }
}
