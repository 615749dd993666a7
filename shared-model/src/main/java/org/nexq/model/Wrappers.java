package org.nexq.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The codecs that are built around other codecs. */
final class Wrappers {
    private Wrappers() {}

    record ListOf(ValueCodec entry) implements ValueCodec {
        @Override
        public Object read(NexReader in) {
            return in.list(entry::read);
        }

        @Override
        public void write(NexWriter out, Object value) {
            out.list((List<?>) value, entry::write);
        }

        @Override
        public Object absent() {
            return List.of();
        }

        @Override
        public String describe(Object value) {
            return "[" + Describe.entries((List<?>) value, entry::describe) + "]";
        }
    }

    record MapOf(ValueCodec keys, ValueCodec values) implements ValueCodec {
        @Override
        public Object read(NexReader in) {
            return in.map(keys::read, values::read);
        }

        @Override
        public void write(NexWriter out, Object value) {
            out.map((Map<?, ?>) value, keys::write, values::write);
        }

        @Override
        public Object absent() {
            return Map.of();
        }

        @Override
        public String describe(Object value) {
            return "{" + Describe.entries(((Map<?, ?>) value).entrySet(), this::describeEntry) + "}";
        }

        private String describeEntry(Map.Entry<?, ?> entry) {
            return keys.describe(entry.getKey()) + ": " + values.describe(entry.getValue());
        }
    }

    /** A last field that is there if any bytes are left. */
    record Trailing(ValueCodec content) implements ValueCodec {
        @Override
        public Object read(NexReader in) {
            return in.remaining() == 0 ? Optional.empty() : Optional.of(content.read(in));
        }

        @Override
        public void write(NexWriter out, Object value) {
            ((Optional<?>) value).ifPresent(present -> content.write(out, present));
        }

        @Override
        public Object absent() {
            return Optional.empty();
        }

        @Override
        public String describe(Object value) {
            return ((Optional<?>) value).map(content::describe).orElse("absent");
        }
    }

    /** Any codec with what {@link Max}, {@link Default} and {@link Secret} say about it. */
    record Marked(Codec<Object> codec, int max, Supplier<@Nullable Object> whenAbsent, boolean secret)
            implements ValueCodec {
        static final int UNLIMITED = Integer.MAX_VALUE;

        @Override
        public Object read(NexReader in) {
            Object value = codec.read(in);
            if (max != UNLIMITED && size(value) > max) {
                throw new DecodeException("its length of " + size(value) + " is over the limit of " + max);
            }
            return value;
        }

        private static int size(Object value) {
            if (value instanceof String text) {
                return text.codePointCount(0, text.length());
            } else if (value instanceof byte[] bytes) {
                return bytes.length;
            }
            return value instanceof List<?> list ? list.size() : ((Map<?, ?>) value).size();
        }

        @Override
        public void write(NexWriter out, Object value) {
            codec.write(out, value);
        }

        @Override
        public @Nullable Object absent() {
            return whenAbsent.get();
        }

        @Override
        public String describe(Object value) {
            return secret ? Describe.MASK : codec.describe(value);
        }
    }
}
