package org.nexq.internal.backup;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Row;
import org.nexq.internal.log.Secrets;

/** A row of the database that is being imported. What does not fit throws an {@link IllegalArgumentException}. */
record SourceRow(ResultSet rows) implements Row {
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

    @Override
    public long getLong(String column) {
        return required(column, Long.class);
    }

    @Override
    public int getInt(String column) {
        return required(column, Integer.class);
    }

    @Override
    public boolean getBoolean(String column) {
        return required(column, Boolean.class);
    }

    @Override
    public String getString(String column) {
        return required(column, String.class);
    }

    @Override
    public byte[] getBytes(String column) {
        return required(column, byte[].class);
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

    private <T> T required(String column, Class<T> type) {
        T value = get(column, type);
        if (value == null) {
            throw new IllegalArgumentException(column + " is NULL");
        }
        return value;
    }
}
