package org.nexq.internal.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Binds a document to records. It first fits the document to the records' shape, where each value's place is at hand
 * for a message: it matches keys, fills in defaults and reads scalars. Jackson then builds the objects.
 */
final class Binder {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .registerModule(new EmbeddedTypes(Duration.class, Path.class, OptionalInt.class, PluginSettings.class));

    private final Path directory;
    private final Scalars scalars;
    /** Reflection is slow, and an accounts file binds one record many times. */
    private final Map<Class<?>, Map<String, RecordComponent>> shapes = new HashMap<>();

    private final Map<RecordComponent, Boolean> nullable = new HashMap<>();

    private Class<?> root = Object.class;
    private String rootPath = "";

    /** Relative paths start at {@code directory}. */
    Binder(Path directory) {
        this.directory = directory;
        this.scalars = new Scalars(directory);
    }

    /**
     * Reads a document as a record.
     *
     * @param path the document's own key, for messages
     * @param defaults has the values of absent keys; without it they come from {@link Setting}
     */
    <T extends Record> T bind(Value document, String path, Class<T> type, @Nullable T defaults) {
        root = type;
        rootPath = path;
        try {
            return MAPPER.treeToValue(fitRecord(document, path, type, defaults), type);
        } catch (JsonProcessingException e) {
            throw explain(e, document, path);
        }
    }

    private JsonNode fit(Value value, String path, JavaType type, @Nullable Setting setting) {
        if (type.hasRawClass(PluginSettings.class)) {
            return new POJONode(new PluginSettings(new Value.Mapping(value.place(), entries(value, path)), directory));
        } else if (type.isRecordType()) {
            return fitRecord(value, path, type.getRawClass(), null);
        } else if (type.isMapLikeType()) {
            ObjectNode map = MAPPER.createObjectNode();
            entries(value, path).forEach((k, v) -> map.set(k, fit(v, Keys.join(path, k), type.getContentType(), null)));
            return map;
        } else if (type.isContainerType()) {
            ArrayNode list = MAPPER.createArrayNode();
            items(value, path).forEach(item -> list.add(fit(item, path, type.getContentType(), null)));
            return list;
        }
        if (!(value instanceof Value.Text text)) {
            String problem = value instanceof Value.Absent ? " needs a value" : " must be a single value";
            throw new ConfigException(value.place(), path + problem + "; put quotes around text that has punctuation");
        }
        try {
            return scalars.read(text.text(), type.getRawClass(), setting);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    text.place(), path + " must be " + e.getMessage() + ", not \"" + text.text() + '"');
        }
    }

    private JsonNode fitRecord(Value value, String path, Class<?> record, @Nullable Object defaults) {
        Map<String, RecordComponent> components = shapes.computeIfAbsent(record, Keys::byFoldedName);
        Map<String, Value> given = new HashMap<>();
        entries(value, path).forEach((key, entry) -> {
            if (!components.containsKey(Spelling.fold(key))) {
                throw unknownKey(key, entry, path, record);
            }
            Value first = given.put(Spelling.fold(key), entry);
            if (first != null) {
                throw YamlReader.repeated(Keys.join(path, key), entry.place(), first);
            }
        });
        ObjectNode fields = MAPPER.createObjectNode();
        components.forEach((name, component) -> {
            Value entry = given.getOrDefault(name, new Value.Absent(value.place()));
            String key = Keys.join(path, Keys.nameOf(component));
            fields.set(
                    component.getName(),
                    defaults == null ? fitComponent(entry, key, component) : fitOver(entry, key, component, defaults));
        });
        return fields;
    }

    private JsonNode fitComponent(Value given, String path, RecordComponent component) {
        JavaType type = MAPPER.constructType(Keys.typeOf(component));
        Setting setting = component.getAnnotation(Setting.class);
        if (!(given instanceof Value.Absent)) {
            return fit(given, path, type, setting);
        } else if (setting != null && !setting.value().isEmpty()) {
            return fit(YamlReader.readValue(setting.value(), given.place(), Map.of()), path, type, setting);
        } else if (setting != null || nullable.computeIfAbsent(component, Keys::isNullable)) {
            return NullNode.instance;
        } else if (type.isRecordType() || type.isContainerType()) {
            return fit(given, path, type, null);
        }
        throw new ConfigException(given.place(), path + " is missing");
    }

    private JsonNode fitOver(Value given, String path, RecordComponent component, Object defaults) {
        Object fallback = Keys.valueOf(component, defaults);
        if (fallback instanceof Record) {
            return fitRecord(given, path, component.getType(), fallback);
        } else if (given instanceof Value.Absent) {
            return MAPPER.valueToTree(fallback instanceof Path file ? directory.resolve(file) : fallback);
        }
        return fitComponent(given, path, component);
    }

    private static Map<String, Value> entries(Value value, String path) {
        if (value instanceof Value.Mapping mapping) {
            return mapping.entries();
        } else if (value instanceof Value.Absent) {
            return Map.of();
        }
        throw new ConfigException(
                value.place(),
                (path.isEmpty() ? "this" : path)
                        + " must hold keys, each as \"key: value\" with a space after the colon");
    }

    /** A list of names may go without its brackets, as it does on a command line. */
    private static List<Value> items(Value value, String path) {
        if (value instanceof Value.Sequence sequence) {
            return sequence.items();
        } else if (value instanceof Value.Text text) {
            String[] parts =
                    text.text().matches("\\w[\\w, -]*") ? text.text().split(" *, *") : new String[] {text.text()};
            return Arrays.stream(parts)
                    .<Value>map(part -> new Value.Text(text.place(), part))
                    .toList();
        } else if (value instanceof Value.Absent) {
            return List.of();
        }
        throw new ConfigException(value.place(), path + " must be a list, such as [a, b]");
    }

    private ConfigException unknownKey(String key, Value entry, String path, Class<?> record) {
        int colon = key.indexOf(':');
        if (colon > 0) {
            return new ConfigException(entry.place(), "a space must follow the colon after " + key.substring(0, colon));
        }
        String hint = Keys.meant(key, record, path, root, rootPath)
                .map(meant -> meant.equals(Keys.join(path, key))
                        ? "; write each part of it on a line of its own, indented under the one before"
                        : "; did you mean " + meant + "?")
                .orElse("");
        return new ConfigException(entry.place(), "unknown key " + Keys.join(path, key) + hint);
    }

    private static ConfigException explain(JsonProcessingException e, Value document, String documentPath) {
        List<String> keys = new ArrayList<>();
        if (e instanceof JsonMappingException mapping) {
            mapping.getPath()
                    .forEach(step -> keys.add(
                            step.getFieldName() == null
                                    ? String.valueOf(step.getIndex())
                                    : Spelling.kebab(step.getFieldName())));
        }
        String problem;
        if (e.getCause() instanceof InvalidKey invalid) {
            keys.addAll(List.of(invalid.key().split("\\.")));
            problem = " " + invalid.getMessage();
        } else if (e instanceof InvalidFormatException format) {
            String type = format.getTargetType().getSimpleName();
            problem = " must be a " + (type.matches("(?i)double|float|BigDecimal") ? "number" : type) + ", not \""
                    + format.getValue() + '"';
        } else if (e.getCause() != null && !(e instanceof InvalidDefinitionException)) {
            problem = " is not valid: " + e.getCause().getMessage();
        } else {
            problem = " cannot be read: " + e.getOriginalMessage();
        }
        return new ConfigException(document.placeOf(keys), Keys.join(documentPath, String.join(".", keys)) + problem);
    }
}
