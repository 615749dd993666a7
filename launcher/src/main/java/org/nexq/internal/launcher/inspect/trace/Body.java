package org.nexq.internal.launcher.inspect.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.model.Codec;
import org.nexq.model.NexWriter;

/** The parameters of a call or push, or a reply, in the forms that a trace shows. */
sealed interface Body {
    /** One line that is safe for a terminal. */
    String text();

    JsonNode json();

    /** Parameters, and what followed them: fields of a later version, or those that the handler reads by hand. */
    record Arguments(List<Parameter> parameters, Codec<Object[]> codec, Object[] values, byte[] rest) implements Body {
        @Override
        public String text() {
            return codec.describe(values) + (rest.length == 0 ? "" : " and " + rest.length + " more bytes");
        }

        @Override
        public JsonNode json() {
            ObjectNode node = JsonNodeFactory.instance.objectNode();
            for (int i = 0; i < values.length; i++) {
                node.set(parameters.get(i).getName(), JsonValues.of(declared(i), values[i]));
            }
            return node;
        }

        /** The values with their secrets emptied, or null if one of them cannot be. */
        Object @Nullable [] blanked(SecretRedactor redactor) {
            try {
                Object[] blanked = new Object[values.length];
                Arrays.setAll(blanked, i -> redactor.blank(declared(i), values[i]));
                return blanked;
            } catch (IllegalArgumentException e) {
                return null;
            }
        }

        byte[] encode(Object[] others, NexWriter out) {
            codec.write(out, others);
            return out.raw(rest).toByteArray();
        }

        private DeclaredType declared(int index) {
            return DeclaredType.of(parameters.get(index).getAnnotatedType());
        }
    }

    record Reply(DeclaredType type, Codec<Object> codec, Object value) implements Body {
        @Override
        public String text() {
            return codec.describe(value);
        }

        @Override
        public JsonNode json() {
            return JsonValues.of(type, value);
        }
    }

    record Empty() implements Body {
        @Override
        public String text() {
            return "ok";
        }

        @Override
        public JsonNode json() {
            return JsonNodeFactory.instance.nullNode();
        }
    }

    /** Bytes that did not decode. */
    record Undecoded(byte[] bytes, boolean mayHoldSecret, boolean shown) implements Body {
        private static final int SHOWN_BYTES = 64;

        @Override
        public String text() {
            String start = "(" + bytes.length + " undecoded bytes";
            if (!shown || bytes.length == 0) {
                return start + ")";
            }
            String hex = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, SHOWN_BYTES));
            return start + ": 0x" + hex + (bytes.length > SHOWN_BYTES ? "...)" : ")");
        }

        @Override
        public JsonNode json() {
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("undecoded_bytes", bytes.length)
                    .put("hex", shown ? HexFormat.of().formatHex(bytes) : null);
        }
    }
}
