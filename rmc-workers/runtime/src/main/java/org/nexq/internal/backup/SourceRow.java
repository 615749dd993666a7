package org.nexq.internal.backup;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.store.BaseRow;

/** A row of the database that is being imported. What does not fit throws an {@link IllegalArgumentException}. */
record SourceRow(ResultSet rows) implements BaseRow {
    private static final int SHOWN_CHARACTERS = 40;

    @Override
    public <T> @Nullable T get(String column, Class<T> type) {
        try {
            if (type == String[].class) {
                java.sql.Array array = rows.getArray(column);
                return array == null ? null : type.cast(array.getArray());
            } else if (type != Long.class && type != Integer.class) {
                return type == byte[].class ? type.cast(rows.getBytes(column)) : rows.getObject(column, type);
            }
            String text = rows.getString(column);
            if (text == null) {
                return null;
            }
            return type.cast(
                    type == Integer.class
                            ? (Object) Integer.valueOf(text)
                            : (Object) (text.startsWith("-") ? Long.parseLong(text) : Long.parseUnsignedLong(text)));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(column + " is no whole number that fits", e);
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot read the column " + column + ": " + e.getMessage(), e);
        }
    }

    /** Its values, by which an operator can find it. */
    String describe() throws SQLException {
        StringJoiner values = new StringJoiner(" ");
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            String value = String.valueOf(rows.getString(i));
            values.add(rows.getMetaData().getColumnLabel(i) + "="
                    + (value.length() > SHOWN_CHARACTERS ? value.substring(0, SHOWN_CHARACTERS) + "..." : value));
        }
        return Secrets.mask(values.toString());
    }

    @Override
    public RuntimeException nullError(String column) {
        return new IllegalArgumentException(column + " is NULL");
    }
}
