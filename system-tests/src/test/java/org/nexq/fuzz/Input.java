package org.nexq.fuzz;

import java.util.Arrays;
import java.util.List;

/** A fuzzer's bytes, read from the front. Past their end come zeros. */
final class Input {
    private final byte[] bytes;
    private int position;

    Input(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean hasMore() {
        return position < bytes.length;
    }

    int u8() {
        return hasMore() ? bytes[position++] & 0xFF : 0;
    }

    int u16() {
        return u8() | u8() << 8;
    }

    boolean flag() {
        return u8() % 2 == 1;
    }

    <T> T pick(List<T> choices) {
        return choices.get(u8() % choices.size());
    }

    /** Up to 255 bytes, behind their length. */
    byte[] chunk() {
        return take(u8());
    }

    byte[] rest() {
        return take(bytes.length);
    }

    /** Fails the run. AssertJ would do, but the fuzzer would spend its time in there. */
    static void require(boolean condition, String expectation) {
        if (!condition) {
            throw new AssertionError(expectation);
        }
    }

    private byte[] take(int wanted) {
        int start = position;
        position = Math.min(bytes.length, start + wanted);
        return Arrays.copyOfRange(bytes, start, position);
    }
}
