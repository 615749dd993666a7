package org.nexq.internal.launcher.inspect.call;

import com.fasterxml.jackson.databind.type.TypeFactory;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;

/** Writes an argument with every field at its emptiest, for a user to copy and fill in. */
final class ArgumentForm {
    private ArgumentForm() {}

    static String of(Type type) {
        Class<?> raw = TypeFactory.defaultInstance().constructType(type).getRawClass();
        if (raw == String.class || raw == byte[].class) {
            return "\"\"";
        } else if (raw == StationUrl.class) {
            return "\"prudp:/\"";
        } else if (raw == DateTime.class) {
            return "\"" + Instant.EPOCH + "\"";
        } else if (raw == ResultCode.class) {
            return "\"" + ResultCode.CORE_UNKNOWN.name() + "\"";
        } else if (raw == AnyData.class) {
            return "{TYPE: {}}";
        } else if (raw == Optional.class) {
            return "null";
        } else if (raw == List.class || raw == Map.class) {
            return raw == List.class ? "[]" : "{}";
        } else if (raw.isEnum()) {
            return Stream.of(raw.getEnumConstants())
                    .map(constant -> ((Enum<?>) constant).name())
                    .collect(Collectors.joining("|"));
        } else if (raw.isRecord()) {
            return Stream.of(raw.getRecordComponents())
                    .map(field -> field.getName() + ": " + of(field.getGenericType()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return raw == boolean.class || raw == Boolean.class ? "false" : "0";
    }
}
