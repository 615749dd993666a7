package org.nexq.internal.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The row that a result set stands on. */
record JdbcRow(ResultSet rows) implements BaseRow {
    @Override
    @SuppressWarnings("unchecked") // Class.cast does not know that a Long is a long.
    public <T> @Nullable T get(String column, Class<T> type) {
        try {
            return (T) Values.read(rows, rows.findColumn(column), type);
        } catch (SQLException e) {
            throw StoreErrors.of("Cannot read column " + column, e);
        }
    }

    @Override
    public RuntimeException nullError(String column) {
        return StoreErrors.misuse("Column " + column + " is NULL. Row.get reads a column that may be.");
    }
}
