package org.nexq.api;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.nexq.api.store.Row;

/**
 * One run of {@code nexq import}, which reads the PostgreSQL database of a nex-go server. It runs in the command's own
 * process, where there is a store but no directory. A second run must change nothing.
 */
public interface Import {
    /** Writes rows to the store. */
    @FunctionalInterface
    interface Writer<T> {
        /** Writes one batch with {@link Context#sql}, and returns how many of its rows were new. */
        int write(List<T> rows);
    }

    /** Returns whether each batch is rolled back. A writer must then leave out what a rollback does not undo. */
    boolean isDryRun();

    /** Returns the PostgreSQL type of each column of a source table, or nothing if there is no such table. */
    Map<String, String> columns(String table);

    /**
     * Streams the rows of a query to a writer, each batch in a transaction of its own, and shows the progress.
     *
     * @param table the table that the query reads. Those of its rows that the query leaves out count as obsolete.
     * @param reader throws {@code IllegalArgumentException} with the reason why a row cannot be taken, which is then
     *     listed. So do the row's own methods, for a NULL or a number that does not fit. They read a number up to 2^64
     *     - 1 as the bits of a {@code long}, and an array of text as a {@code String[]}.
     */
    <T> void copy(String table, String query, Function<Row, T> reader, Writer<T> writer);

    /**
     * Reads one of the source's files, by its path under the command's {@code --files}.
     *
     * @throws IllegalArgumentException with the reason, if there is no such file of that size
     */
    byte[] file(String path, int size);

    /** From within a writer, lists a row that it cannot take. */
    void reject(String row, String reason);
}
