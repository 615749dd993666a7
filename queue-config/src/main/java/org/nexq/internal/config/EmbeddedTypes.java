package org.nexq.internal.config;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;

/** Has Jackson pass on, untouched, values of the types that {@link Scalars} has already read. */
final class EmbeddedTypes extends SimpleModule {
    private static final long serialVersionUID = 1;

    EmbeddedTypes(Class<?>... types) {
        for (Class<?> type : types) {
            embed(type);
        }
    }

    private <T> void embed(Class<T> type) {
        addSerializer(type, new JsonSerializer<T>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                out.writeEmbeddedObject(value);
            }
        });
        addDeserializer(type, new JsonDeserializer<T>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                return type.cast(in.getEmbeddedObject());
            }
        });
    }
}
