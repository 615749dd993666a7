package org.nexq.internal.launcher.inspect.call;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.TypeName;

/** Reads one value from a word of a command line. */
final class ArgumentReader {
    private final ObjectMapper yaml = YAMLMapper.builder()
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .addModule(new SimpleModule()
                    .addDeserializer(AnyData.class, new AnyDataReader())
                    .addDeserializer(Optional.class, new OptionalReader(TypeFactory.unknownType()))
                    .addDeserializer(byte[].class, new FromText<>(HexFormat.of()::parseHex))
                    .addDeserializer(long.class, new FromText<>(ArgumentReader::bits64))
                    .addDeserializer(Long.class, new FromText<>(ArgumentReader::bits64))
                    .addDeserializer(StationUrl.class, new FromText<>(StationUrl::parse))
                    .addDeserializer(ResultCode.class, new FromText<>(ResultCode::named))
                    .addDeserializer(DateTime.class, new FromText<>(text -> DateTime.of(Instant.parse(text)))))
            .build();

    private final Map<String, Class<? extends Record>> dataTypes = new TreeMap<>();

    /** Takes the structures that an {@link AnyData} may hold. */
    ArgumentReader(List<Class<? extends Record>> held) {
        for (Class<? extends Record> type : held) {
            TypeName named = type.getAnnotation(TypeName.class);
            dataTypes.put(named == null ? type.getSimpleName() : named.value(), type);
        }
    }

    Object read(Type type, String word) throws JsonProcessingException {
        boolean literal = type == String.class || type == byte[].class || type == StationUrl.class;
        Object value = literal
                ? yaml.treeToValue(yaml.getNodeFactory().textNode(word), yaml.constructType(type))
                : yaml.readValue(word, yaml.constructType(type));
        if (value == null) {
            throw new JsonMappingException(null, "it is null");
        }
        return value;
    }

    /** A sentence that shows how to write a structure, or nothing for a simpler type. It starts with a space. */
    String advice(Type type, String word) {
        if (type == AnyData.class) {
            return dataTypes.entrySet().stream()
                    .filter(named -> Pattern.compile("\\W*" + Pattern.quote(named.getKey()) + "\\b")
                            .matcher(word)
                            .lookingAt())
                    .findAny()
                    .map(named -> " Its form is {" + named.getKey() + ": " + ArgumentForm.of(named.getValue()) + "}.")
                    .orElse(" Its form is {TYPE: {}}, where TYPE is one of " + String.join(", ", dataTypes.keySet())
                            + ".");
        }
        JavaType whole = yaml.constructType(type);
        if (whole.isCollectionLikeType() && whole.getContentType().isRecordType()) {
            return " Its form is [" + ArgumentForm.of(whole.getContentType()) + "].";
        }
        return whole.isRecordType() ? " Its form is " + ArgumentForm.of(type) + "." : "";
    }

    /** A long may be signed or not; the codec checks the narrower ranges. */
    private static long bits64(String text) {
        BigInteger number = text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
        if (number.bitLength() > (number.signum() < 0 ? Long.SIZE - 1 : Long.SIZE)) {
            throw new IllegalArgumentException("it needs more than 64 bits");
        }
        return number.longValue();
    }

    private static final class FromText<T> extends JsonDeserializer<T> {
        private final Function<String, T> parser;

        FromText(Function<String, T> parser) {
            this.parser = parser;
        }

        @Override
        public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
            try {
                return parser.apply(in.getText());
            } catch (IllegalArgumentException | DateTimeException e) {
                throw JsonMappingException.from(in, e.getMessage());
            }
        }
    }

    private final class AnyDataReader extends JsonDeserializer<AnyData> {
        @Override
        public AnyData deserialize(JsonParser in, DeserializationContext context) throws IOException {
            Class<? extends Record> type =
                    in.isExpectedStartObjectToken() ? dataTypes.get(String.valueOf(in.nextFieldName())) : null;
            if (type == null) {
                throw JsonMappingException.from(in, "it names no data type");
            }
            in.nextToken();
            Record value = context.readValue(in, type);
            if (in.nextToken() != JsonToken.END_OBJECT) {
                throw JsonMappingException.from(in, "it has more than one structure");
            }
            return AnyData.of(value);
        }
    }

    private static final class OptionalReader extends JsonDeserializer<Optional<?>> implements ContextualDeserializer {
        private final JavaType content;

        OptionalReader(JavaType content) {
            this.content = content;
        }

        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, BeanProperty property) {
            return new OptionalReader(context.getContextualType().containedTypeOrUnknown(0));
        }

        @Override
        public Optional<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return Optional.of(context.<Object>readValue(in, content));
        }

        @Override
        public Optional<?> getNullValue(DeserializationContext context) {
            return Optional.empty();
        }
    }
}
