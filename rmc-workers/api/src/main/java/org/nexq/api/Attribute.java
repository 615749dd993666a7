package org.nexq.api;

import java.util.Objects;

/**
 * The key of a typed value that is kept with a {@link Session} until its connection ends. All plugins share one space of
 * names, so begin yours with your plugin's: {@code Attribute.of("chat.nickname", String.class)}.
 *
 * @param <T> the type of the value
 */
public final class Attribute<T> {
    private final String name;
    private final Class<T> type;

    private Attribute(String name, Class<T> type) {
        this.name = Objects.requireNonNull(name);
        this.type = Objects.requireNonNull(type);
    }

    /** Makes a key for a type that the record codec knows. Put a list or a map in a record. */
    public static <T> Attribute<T> of(String name, Class<T> type) {
        return new Attribute<>(name, type);
    }

    /** Returns the name that the value is kept under. */
    public String name() {
        return name;
    }

    /** Returns the type of the value. */
    public Class<T> type() {
        return type;
    }

    @Override
    public String toString() {
        return name;
    }
}
