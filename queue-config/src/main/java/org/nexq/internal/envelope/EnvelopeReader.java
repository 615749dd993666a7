package org.nexq.internal.envelope;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Reads what {@link EnvelopeWriter} wrote. Any fault is a {@link MalformedEnvelopeException}. */
public final class EnvelopeReader {
    private byte[] bytes = new byte[0];
    private int position;
    private int end;

    public EnvelopeReader wrap(byte[] source, int offset, int length) {
        bytes = source;
        position = offset;
        end = offset + length;
        return this;
    }

    public byte[] array() {
        return bytes;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes[skip(1)];
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new MalformedEnvelopeException("a number is longer than 64 bits");
    }

    public int integer() {
        return (int) number();
    }

    /** A number from 0 to {@code max}. */
    int upTo(int max) {
        long value = number();
        if (value < 0 || value > max) {
            throw new MalformedEnvelopeException(Long.toUnsignedString(value) + " is above the limit of " + max);
        }
        return (int) value;
    }

    public boolean flag() {
        return upTo(1) == 1;
    }

    /** An enum's constant, a record that has no tag, or any record of a sealed interface. */
    public <T> T value(Class<T> type) {
        return type.cast(FieldCodec.BY_CLASS.get(type).reader().apply(this));
    }

    /** The length of the bytes or list that follows. */
    public int length() {
        return upTo(end - position);
    }

    /** Passes over {@code count} bytes and returns where in {@link #array} they start. */
    int skip(int count) {
        if (count > end - position) {
            throw new MalformedEnvelopeException("the envelope ends early");
        }
        position += count;
        return position - count;
    }

    public byte[] bytes() {
        int length = length();
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    public String text() {
        int length = length();
        return new String(bytes, skip(length), length, StandardCharsets.UTF_8);
    }

    public <T> List<T> list(Function<EnvelopeReader, T> item) {
        int count = length();
        if (count == 0) {
            return List.of();
        }
        List<T> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            items.add(item.apply(this));
        }
        return items;
    }

    /** Reads a list by running the action once for each item. */
    public void forEach(Runnable item) {
        for (int left = length(); left > 0; left--) {
            item.run();
        }
    }

    /** A list of pairs, each of a text and a value. */
    public <T> Map<String, T> map(Function<EnvelopeReader, T> value) {
        Map<String, T> map = new TreeMap<>();
        for (int left = length(); left > 0; left--) {
            map.put(text(), value.apply(this));
        }
        return map;
    }
}
