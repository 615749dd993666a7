package org.nexq.api.store;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A statement that returns rows. A {@code type} is either one of the types that {@link Row#get} reads, for the first
 * column, or a record of such components, which take the columns in order. A record within a record takes as many
 * columns as it has components.
 */
public interface Query {
    /** Returns every row. */
    <T> List<T> list(Class<T> type);

    /** Returns what {@code mapper} makes of every row. */
    <T> List<T> list(Function<Row, T> mapper);

    /** Returns the first row; empty if there is none, or if its one value is NULL. */
    <T> Optional<T> first(Class<T> type);

    /** Returns what {@code mapper} makes of the first row; empty if there is none. */
    <T> Optional<T> first(Function<Row, T> mapper);

    /**
     * Returns the only row.
     *
     * @throws StoreException if there is not exactly one, or its one value is NULL
     */
    <T> T one(Class<T> type);

    /** Returns whether there is a row. */
    boolean exists();
}
