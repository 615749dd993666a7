package org.nexq.internal.control;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** The form of a control line. A reply is {@code {"ok": value}} or {@code {"error": "a sentence"}}. */
public final class JsonLines {
    /** Writes names in snake case, and passes over those that it does not know. */
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private JsonLines() {}

    public static byte[] line(Object value) {
        try {
            return (MAPPER.writeValueAsString(value) + "\n").getBytes(StandardCharsets.UTF_8);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("cannot write " + value.getClass() + " as JSON", e);
        }
    }

    public static byte[] ok(Object value) {
        return line(Map.of("ok", value));
    }

    public static byte[] error(String sentence) {
        return line(Map.of("error", sentence));
    }

    static <T> T reply(byte[] line, Class<T> type) throws IOException {
        JsonNode reply = MAPPER.readTree(line);
        if (reply.has("error")) {
            throw new RefusedException(reply.get("error").asText());
        }
        return MAPPER.treeToValue(reply.path("ok"), type);
    }
}
