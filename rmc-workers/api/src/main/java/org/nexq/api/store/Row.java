package org.nexq.api.store;

import org.jspecify.annotations.Nullable;

/** The current row of a {@link Query}, valid only inside the mapper. All but {@link #get} throw on NULL. */
public interface Row {
    /**
     * Reads a column as a {@code Long}, {@code Integer}, {@code Double}, {@code Float}, {@code Boolean}, {@code String},
     * {@code byte[]}, enum, {@code Instant} or {@code DateTime}, or returns null if it is NULL.
     */
    <T> @Nullable T get(String column, Class<T> type);

    /** Reads a BIGINT. */
    long getLong(String column);

    /** Reads an INTEGER. */
    int getInt(String column);

    /** Reads a BOOLEAN. */
    boolean getBoolean(String column);

    /** Reads TEXT. */
    String getString(String column);

    /** Reads a BYTEA, a type name that SQLite accepts too. */
    byte[] getBytes(String column);
}
