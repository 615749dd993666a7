package org.nexq.model;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Fields side by side: the arguments of a method, or the components of a record. */
final class Fields implements Codec<Object[]> {
    private final Field[] fields;
    private final boolean severalOptional;

    Fields(List<Field> fields) {
        this.fields = fields.toArray(Field[]::new);
        for (int i = 1; i < this.fields.length; i++) {
            if (this.fields[i - 1].optional() && !this.fields[i].optional()) {
                throw new IllegalArgumentException(
                        this.fields[i].path() + ": it follows an Optional, so it must be one too");
            }
        }
        severalOptional = this.fields.length > 1 && this.fields[this.fields.length - 2].optional();
    }

    int size() {
        return fields.length;
    }

    Field get(int index) {
        return fields[index];
    }

    @Override
    public Object[] read(NexReader in) {
        Object[] values = new Object[fields.length];
        read(in, values, 0, 0);
        return values;
    }

    void read(NexReader in, Object[] values, int from, int revision) {
        for (int i = from; i < fields.length; i++) {
            values[i] = fields[i].read(in, revision);
        }
    }

    @Override
    public void write(NexWriter out, Object[] values) {
        if (values.length != fields.length) {
            throw new IllegalArgumentException(fields.length + " arguments are needed, not " + values.length);
        }
        write(out, values, 0, 0);
    }

    void write(NexWriter out, Object[] values, int from, int revision) {
        if (severalOptional) {
            requireNoGap(values, out.encoding().version(), revision);
        }
        for (int i = from; i < fields.length; i++) {
            fields[i].write(out, values[i], revision);
        }
    }

    /** A reader would take a value that follows a missing one for the missing one. */
    private void requireNoGap(Object[] values, NexVersion version, int revision) {
        boolean ended = false;
        for (int i = 0; i < fields.length; i++) {
            if (values[i] instanceof Optional<?> value && fields[i].isPresent(version, revision)) {
                if (ended && value.isPresent()) {
                    throw new IllegalArgumentException(fields[i].path() + ": it is present after an empty Optional");
                }
                ended = value.isEmpty();
            }
        }
    }

    @Override
    public String describe(Object[] values) {
        StringJoiner text = new StringJoiner(", ", "(", ")");
        for (int i = 0; i < fields.length; i++) {
            text.add(fields[i].describe(values[i]));
        }
        return text.toString();
    }
}
