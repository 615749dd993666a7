package org.nexq.internal.store;

import org.nexq.api.store.Row;

/** Implements the getters that refuse NULL in terms of {@link Row#get}. */
public interface BaseRow extends Row {
    /** Returns what those getters throw for a NULL. */
    RuntimeException nullError(String column);

    @Override
    default long getLong(String column) {
        return required(column, Long.class);
    }

    @Override
    default int getInt(String column) {
        return required(column, Integer.class);
    }

    @Override
    default boolean getBoolean(String column) {
        return required(column, Boolean.class);
    }

    @Override
    default String getString(String column) {
        return required(column, String.class);
    }

    @Override
    default byte[] getBytes(String column) {
        return required(column, byte[].class);
    }

    private <T> T required(String column, Class<T> type) {
        T value = get(column, type);
        if (value == null) {
            throw nullError(column);
        }
        return value;
    }
}
