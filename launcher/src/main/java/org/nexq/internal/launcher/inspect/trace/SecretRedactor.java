package org.nexq.internal.launcher.inspect.trace;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.internal.reflect.DeclaredType;
import org.nexq.internal.reflect.Records;
import org.nexq.model.AnyData;
import org.nexq.model.CodedBy;
import org.nexq.model.Encoding;

/** Copies values with their secrets emptied, so that they can be encoded again and saved. */
final class SecretRedactor {
    private static final Map<Class<?>, Object> ZEROS = Map.of(
            Byte.class,
            (byte) 0,
            Short.class,
            (short) 0,
            Integer.class,
            0,
            Long.class,
            0L,
            Float.class,
            0f,
            Double.class,
            0d,
            Boolean.class,
            false);

    private final Encoding encoding;
    private final List<String> texts = new ArrayList<>();
    private boolean found;

    SecretRedactor(Encoding encoding) {
        this.encoding = encoding;
    }

    boolean foundSecrets() {
        return found;
    }

    /** The secret strings so far, which an exception's message might repeat. */
    List<String> texts() {
        return texts;
    }

    /** Throws {@link IllegalArgumentException} for a secret whose type has no empty value. */
    Object blank(DeclaredType declared, Object value) {
        return copy(declared, value, false);
    }

    private Object copy(DeclaredType declared, Object value, boolean withinSecret) {
        boolean secret = withinSecret || declared.secret();
        if (declared.annotation(CodedBy.class) != null) {
            return secret || declared.mayHoldSecret() ? empty(value) : value;
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> copy(declared.arguments().get(0), present, secret));
        } else if (value instanceof List<?> list) {
            DeclaredType entry = declared.arguments().get(0);
            return list.stream().map(each -> copy(entry, each, secret)).toList();
        } else if (value instanceof Map<?, ?> map) {
            List<DeclaredType> types = declared.arguments();
            Map<Object, Object> copy = new LinkedHashMap<>();
            map.forEach((key, each) -> copy.put(copy(types.get(0), key, secret), copy(types.get(1), each, secret)));
            return copy;
        } else if (value instanceof AnyData holder && holder.value().isPresent()) {
            Record held = holder.value().get();
            return AnyData.of((Record) copy(DeclaredType.of(held.getClass()), held, secret));
        } else if (value instanceof Record) {
            return Records.copy(value, (part, each) -> copy(DeclaredType.of(part), each, secret));
        }
        // The bytes of a type that no plugin has declared may hide a token.
        return secret || value instanceof AnyData ? empty(value) : value;
    }

    private Object empty(Object secret) {
        found = true;
        if (secret instanceof String text) {
            texts.add(text);
            return "";
        } else if (secret instanceof byte[] bytes) {
            return new byte[bytes.length];
        } else if (secret instanceof AnyData holder) {
            return AnyData.of(holder.name(), new byte[0], encoding);
        }
        Object zero = ZEROS.get(secret.getClass());
        if (zero == null) {
            throw new IllegalArgumentException("a " + secret.getClass().getSimpleName() + " cannot be emptied");
        }
        return zero;
    }
}
