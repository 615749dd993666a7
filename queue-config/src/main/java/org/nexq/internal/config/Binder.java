package org.nexq.internal.config;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.reflect.Records;
import org.nexq.model.Game;

/**
 * Binds a document to records: it matches keys, fills in defaults and reads scalars. Unlike a general mapper, it knows
 * each value's file and line, for error messages.
 */
final class Binder {
    private static final Set<Type> COLLECTIONS = Set.of(List.class, Set.class, Map.class);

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

    /** Refuses a type that no document could fill, so that its author hears of it before anybody sets the key. */
    static void requireReadable(Type type, String path, Set<Class<?>> seen) {
        if (type instanceof Class<?> record && record.isRecord()) {
            if (seen.add(record)) {
                for (RecordComponent component : record.getRecordComponents()) {
                    requireReadable(
                            component.getGenericType(), ConfigKeys.join(path, ConfigKeys.nameOf(component)), seen);
                }
            }
        } else if (type instanceof ParameterizedType generic && COLLECTIONS.contains(generic.getRawType())) {
            for (Type part : generic.getActualTypeArguments()) {
                requireReadable(part, path, seen);
            }
        } else if (!(type instanceof Class<?> plain && Scalars.canRead(plain))) {
            throw new IllegalArgumentException(path + " is declared as " + type.getTypeName()
                    + ", which a config cannot hold; take a String and parse it");
        }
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
        return type.cast(readRecord(document, path, type, defaults));
    }

    /** Reads a {@code game} section that stands alone. */
    Game bindGame(Value section) {
        root = GameSection.class;
        rootPath = "game";
        return (Game) readRecord(section, rootPath, GameSection.class, null);
    }

    private Object read(Value value, String path, Type type, @Nullable Setting setting) {
        if (type == PluginSettings.class) {
            return new PluginSettings(new Value.Mapping(value.place(), entries(value, path)), directory);
        } else if (type == Program.class) {
            return new Program(
                    new Value.Text(value.place(), (String) readScalar(value, path, String.class, setting)), directory);
        } else if (type == Value.class) {
            return new Value.Mapping(value.place(), entries(value, path));
        } else if (type instanceof Class<?> plain) {
            return plain.isRecord() ? readRecord(value, path, plain, null) : readScalar(value, path, plain, setting);
        }
        ParameterizedType collection = (ParameterizedType) type;
        Type[] parts = collection.getActualTypeArguments();
        if (collection.getRawType() == Map.class) {
            return readMap(value, path, parts[0], parts[1]);
        }
        List<Object> list = readList(value, path, parts[0]);
        return collection.getRawType() == Set.class ? Collections.unmodifiableSet(new LinkedHashSet<>(list)) : list;
    }

    private Object readScalar(Value value, String path, Class<?> type, @Nullable Setting setting) {
        if (!(value instanceof Value.Text text)) {
            String problem = value instanceof Value.Absent ? " needs a value" : " must be a single value";
            throw new ConfigException(value.place(), path + problem + "; put quotes around text that has punctuation");
        }
        try {
            return scalars.read(text.text(), type, setting);
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    text.place(), path + " must be " + e.getMessage() + ", not \"" + text.text() + '"');
        }
    }

    private List<Object> readList(Value value, String path, Type itemType) {
        boolean numbered = itemType instanceof Class<?> plain && plain.isRecord();
        List<Object> list = new ArrayList<>();
        for (Value item : items(value, path)) {
            list.add(read(item, numbered ? path + "." + list.size() : path, itemType, null));
        }
        return List.copyOf(list);
    }

    private Map<Object, Object> readMap(Value value, String path, Type keyType, Type valueType) {
        Map<Object, Value> given = new HashMap<>();
        Map<Object, Object> map = new LinkedHashMap<>();
        entries(value, path).forEach((name, entry) -> {
            Object key = read(new Value.Text(entry.place(), name), "a key of " + path, keyType, null);
            Value first = given.put(key, entry);
            if (first != null) {
                throw YamlReader.repeated(ConfigKeys.join(path, name), entry.place(), first);
            }
            map.put(key, read(entry, ConfigKeys.join(path, name), valueType, null));
        });
        return Collections.unmodifiableMap(map);
    }

    private Object readRecord(Value value, String path, Class<?> record, @Nullable Object defaults) {
        Map<String, RecordComponent> components = shapes.computeIfAbsent(record, ConfigKeys::byFoldedName);
        Map<String, Value> given = new HashMap<>();
        entries(value, path).forEach((key, entry) -> {
            if (!components.containsKey(Spelling.fold(key))) {
                throw unknownKey(key, entry, path, record);
            }
            Value first = given.put(Spelling.fold(key), entry);
            if (first != null) {
                throw YamlReader.repeated(ConfigKeys.join(path, key), entry.place(), first);
            }
        });
        List<@Nullable Object> arguments = new ArrayList<>();
        components.forEach((name, component) -> {
            Value entry = given.getOrDefault(name, new Value.Absent(value.place()));
            String key = ConfigKeys.join(path, ConfigKeys.nameOf(component));
            arguments.add(
                    defaults == null
                            ? readComponent(entry, key, component)
                            : readOver(entry, key, component, defaults));
        });
        try {
            Object built = ConfigKeys.construct(record, arguments);
            return built instanceof GameSection section ? section.toGame() : built;
        } catch (InvalidKey e) {
            throw new ConfigException(
                    value.placeOf(List.of(e.key().split("\\."))),
                    ConfigKeys.join(path, e.key()) + " " + e.getMessage());
        }
    }

    private @Nullable Object readComponent(Value given, String path, RecordComponent component) {
        Type type = ConfigKeys.typeOf(component);
        Setting setting = component.getAnnotation(Setting.class);
        if (!(given instanceof Value.Absent)) {
            return read(given, path, type, setting);
        } else if (setting != null) {
            return setting.value().isEmpty()
                    ? 0
                    : read(YamlReader.readValue(setting.value(), given.place(), Map.of()), path, type, setting);
        } else if (nullable.computeIfAbsent(component, ConfigKeys::isNullable)) {
            return null;
        } else if (type instanceof Class<?> plain && !plain.isRecord()) {
            throw new ConfigException(given.place(), path + " is missing");
        }
        return read(given, path, type, null);
    }

    private @Nullable Object readOver(Value given, String path, RecordComponent component, Object defaults) {
        Object fallback = Records.valueOf(component, defaults);
        if (fallback instanceof Record) {
            return readRecord(given, path, fallback.getClass(), fallback);
        } else if (given instanceof Value.Absent) {
            return fallback instanceof Path file ? directory.resolve(file) : fallback;
        }
        return readComponent(given, path, component);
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
        String hint = ConfigKeys.meant(key, record, path, root, rootPath)
                .map(meant -> meant.equals(ConfigKeys.join(path, key))
                        ? "; write each part of it on a line of its own, indented under the one before"
                        : "; did you mean " + meant + "?")
                .orElse("");
        return new ConfigException(entry.place(), "unknown key " + ConfigKeys.join(path, key) + hint);
    }
}
