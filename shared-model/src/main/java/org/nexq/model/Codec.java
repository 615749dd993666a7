package org.nexq.model;

import java.lang.reflect.Method;

/**
 * Reads and writes the values of one type. A codec has no state and serves all threads.
 *
 * <p>The static methods derive one from a record or a method's signature. They throw {@link IllegalArgumentException},
 * naming the class and the component, for anything that cannot be encoded. Where that is not enough, implement this
 * interface and name the class in {@link CodedBy}.
 *
 * @param <T> the type of the values
 */
public interface Codec<T> {
    /**
     * Reads one value.
     *
     * @throws DecodeException if the bytes are no such value
     */
    T read(NexReader in);

    /**
     * Writes one value.
     *
     * @throws IllegalArgumentException if the value does not fit its type on the wire
     */
    void write(NexWriter out, T value);

    /** Returns a value as one line that is safe to print: secrets masked, control characters escaped, long parts cut. */
    default String describe(T value) {
        return Describe.line(String.valueOf(value));
    }

    /** Reads one value from the start of {@code bytes}. Bytes after it are ignored, as a later version may add some. */
    default T decode(byte[] bytes, Encoding encoding) {
        return read(new NexReader(bytes, encoding));
    }

    /** Returns the bytes of one value. */
    default byte[] encode(T value, Encoding encoding) {
        NexWriter out = new NexWriter(encoding);
        write(out, value);
        return out.toByteArray();
    }

    /** Returns the codec of a record, or of any other type that a component can have without annotations. */
    @SuppressWarnings("unchecked")
    static <T> Codec<T> of(Class<T> type) {
        return (Codec<T>) Codecs.of(type);
    }

    /** Returns the codec of a method's arguments, leaving out the first {@code skip}. */
    static Codec<Object[]> ofParameters(Method method, int skip) {
        return Codecs.parameters(method, skip);
    }

    /** Returns the codec of what a method returns. That of {@code void} writes nothing, and takes null. */
    static Codec<Object> ofResult(Method method) {
        return Codecs.result(method);
    }
}
