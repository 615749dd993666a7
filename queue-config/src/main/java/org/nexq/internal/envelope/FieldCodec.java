package org.nexq.internal.envelope;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.reflect.Records;

/** Writes and reads one Java type. A record's layout is its {@link Tag}, if it has one, and its components in order. */
record FieldCodec(BiConsumer<EnvelopeWriter, Object> writer, Function<EnvelopeReader, ?> reader) {
    private static final Map<Class<?>, FieldCodec> SCALARS = Map.of(
            long.class, of(EnvelopeWriter::number, EnvelopeReader::number),
            Long.class, of(EnvelopeWriter::number, EnvelopeReader::number),
            int.class, of(EnvelopeWriter::integer, EnvelopeReader::integer),
            boolean.class, of(EnvelopeWriter::flag, EnvelopeReader::flag),
            String.class, of(EnvelopeWriter::text, EnvelopeReader::text),
            byte[].class, of(EnvelopeWriter::bytes, EnvelopeReader::bytes),
            double.class,
                    of(
                            (out, value) -> out.number(Double.doubleToLongBits(value)),
                            in -> Double.longBitsToDouble(in.number())),
            Instant.class,
                    of(
                            (out, time) -> out.number(ChronoUnit.NANOS.between(Instant.EPOCH, time)),
                            in -> Instant.EPOCH.plusNanos(in.number())),
            InetSocketAddress.class,
                    of(
                            (out, address) ->
                                    out.bytes(address.getAddress().getAddress()).integer(address.getPort()),
                            FieldCodec::address));

    static final ClassValue<FieldCodec> BY_CLASS = new ClassValue<>() {
        @Override
        protected FieldCodec computeValue(Class<?> type) {
            if (type.isEnum()) {
                List<?> constants = Tags.of(type);
                return of(
                        (out, constant) -> out.integer(constants.indexOf(constant)),
                        in -> constants.get(in.upTo(constants.size() - 1)));
            }
            return type.isRecord()
                    ? ofRecord(type)
                    : type.isSealed() ? ofUnion(type) : Objects.requireNonNull(SCALARS.get(type), type::getName);
        }
    };

    @SuppressWarnings("unchecked") // A codec is only ever given values of the type that it was made for.
    private static <T> FieldCodec of(BiConsumer<EnvelopeWriter, T> writer, Function<EnvelopeReader, T> reader) {
        return new FieldCodec((BiConsumer<EnvelopeWriter, Object>) writer, reader);
    }

    private static FieldCodec ofType(Type type) {
        if (!(type instanceof ParameterizedType generic)) {
            return BY_CLASS.get((Class<?>) type);
        }
        if (generic.getRawType() == List.class) {
            FieldCodec item = ofType(generic.getActualTypeArguments()[0]);
            return FieldCodec.<List<Object>>of(
                    (out, list) -> out.list(list, item.writer), in -> in.list(item.reader::apply));
        }
        if (generic.getRawType() == Set.class) {
            FieldCodec item = ofType(generic.getActualTypeArguments()[0]);
            return FieldCodec.<Set<Object>>of(
                    (out, set) -> out.list(set, item.writer), in -> new LinkedHashSet<>(in.list(item.reader::apply)));
        }
        FieldCodec value = ofType(generic.getActualTypeArguments()[1]);
        return FieldCodec.<Map<String, Object>>of(
                (out, map) -> out.list(
                        map.entrySet(), (o, entry) -> value.writer.accept(o.text(entry.getKey()), entry.getValue())),
                in -> in.map(value.reader::apply));
    }

    private static FieldCodec ofComponent(RecordComponent component) {
        UpTo limit = component.getAnnotation(UpTo.class);
        if (limit != null) {
            return of(EnvelopeWriter::integer, in -> in.upTo(limit.value()));
        }
        FieldCodec codec = ofType(component.getGenericType());
        if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            return codec;
        }
        return new FieldCodec(
                (out, value) -> {
                    out.flag(value != null);
                    if (value != null) {
                        codec.writer.accept(out, value);
                    }
                },
                in -> in.flag() ? codec.reader.apply(in) : null);
    }

    /** Its reader starts after the tag, which the reader of the union has taken. */
    private static FieldCodec ofRecord(Class<?> type) {
        Tag tag = type.getAnnotation(Tag.class);
        Constructor<?> constructor = Records.constructor(type);
        RecordComponent[] components = type.getRecordComponents();
        List<FieldCodec> fields =
                Stream.of(components).map(FieldCodec::ofComponent).toList();
        return of(
                (out, record) -> {
                    if (tag != null) {
                        out.integer(tag.value());
                    }
                    for (int i = 0; i < components.length; i++) {
                        fields.get(i).writer.accept(out, Records.valueOf(components[i], record));
                    }
                },
                in -> {
                    Object[] values = new Object[components.length];
                    Arrays.setAll(values, i -> fields.get(i).reader.apply(in));
                    try {
                        return (Object) constructor.newInstance(values);
                    } catch (ReflectiveOperationException e) {
                        throw new MalformedEnvelopeException(
                                type.getSimpleName() + " refuses its fields: " + e.getCause());
                    }
                });
    }

    private static FieldCodec ofUnion(Class<?> type) {
        Map<Integer, FieldCodec> byTag = recordsOf(type)
                .collect(Collectors.toMap(
                        record -> record.getAnnotation(Tag.class).value(), BY_CLASS::get));
        return of(EnvelopeWriter::value, in -> {
            int tag = in.integer();
            FieldCodec codec = byTag.get(tag);
            if (codec == null) {
                throw new MalformedEnvelopeException("unknown " + type.getSimpleName() + " " + tag);
            }
            return (Object) codec.reader.apply(in);
        });
    }

    private static Stream<Class<?>> recordsOf(Class<?> type) {
        return type.isRecord()
                ? Stream.of(type)
                : Stream.of(type.getPermittedSubclasses()).flatMap(FieldCodec::recordsOf);
    }

    private static InetSocketAddress address(EnvelopeReader in) {
        try {
            return new InetSocketAddress(InetAddress.getByAddress(in.bytes()), in.upTo(0xFFFF));
        } catch (UnknownHostException e) {
            throw new MalformedEnvelopeException("an address is neither IPv4 nor IPv6");
        }
    }
}
