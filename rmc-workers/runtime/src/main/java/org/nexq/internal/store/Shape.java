package org.nexq.internal.store;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a type is made from consecutive columns.
 *
 * @param constructor null for a type that fits in one column
 */
record Shape(Class<?> type, int columns, @Nullable Constructor<?> constructor, List<Shape> parts) {
    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return Values.fitsOneColumn(type) ? new Shape(type, 1, null, List.of()) : ofRecord(type);
        }
    };

    static Shape of(Class<?> type) {
        return SHAPES.get(type);
    }

    private static Shape ofRecord(Class<?> type) {
        if (!type.isRecord()) {
            throw Errors.misuse(type.getName() + " is neither a record nor the type of a column.");
        }
        Class<?>[] types = Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        List<Shape> parts = Arrays.stream(types).map(Shape::of).toList();
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            return new Shape(type, parts.stream().mapToInt(Shape::columns).sum(), constructor, parts);
        } catch (NoSuchMethodException e) {
            throw new AssertionError("A record has its canonical constructor", e);
        }
    }

    @Nullable
    Object read(ResultSet rows, int firstColumn) throws SQLException {
        if (constructor == null) {
            return Values.read(rows, firstColumn, type);
        }
        @Nullable Object[] values = new Object[parts.size()];
        int column = firstColumn;
        for (int i = 0; i < values.length; i++) {
            Shape part = parts.get(i);
            values[i] = part.read(rows, column);
            if (values[i] == null && part.type.isPrimitive()) {
                throw new SQLException("column " + column + " is NULL, but " + type.getSimpleName() + "."
                        + type.getRecordComponents()[i].getName() + " is a " + part.type);
            }
            column += part.columns;
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException e) {
            throw new SQLException(type.getSimpleName() + " refused a row: " + e.getCause(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new SQLException("cannot construct " + type.getName(), e);
        }
    }
}
