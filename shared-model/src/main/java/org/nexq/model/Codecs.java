package org.nexq.model;

import java.lang.invoke.MethodType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Picks the codec for a type and its annotations. Types are inspected here and in {@link RecordCodec}, once. */
final class Codecs {
    private static final ClassValue<ValueCodec> BY_CLASS = new ClassValue<>() {
        @Override
        protected ValueCodec computeValue(Class<?> type) {
            return of(type, List.of(), Marks.none());
        }
    };

    private Codecs() {}

    static ValueCodec of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    static Codec<Object[]> parameters(Method method, int skip) {
        Parameter[] parameters = method.getParameters();
        List<Field> fields = new ArrayList<>();
        for (Parameter parameter : Arrays.asList(parameters).subList(skip, parameters.length)) {
            fields.add(Field.of(nameOf(method), parameter.getName(), parameter, parameter.getAnnotatedType()));
        }
        return new Fields(fields);
    }

    static Codec<Object> result(Method method) {
        if (method.getReturnType() == void.class) {
            return new Nothing();
        }
        return Field.of(nameOf(method), "result", method, method.getAnnotatedReturnType())
                .codec();
    }

    private static String nameOf(Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName() + "()";
    }

    /** The type of a field, which unlike that of a list's entry may be optional. */
    static ValueCodec ofField(AnnotatedType type) {
        if (type instanceof AnnotatedParameterizedType generic && erasure(type) == Optional.class) {
            Marks marks = Marks.on(type);
            ValueCodec trailing = new Wrappers.Trailing(of(generic.getAnnotatedActualTypeArguments()[0]));
            return marked(trailing, Optional.class, marks);
        }
        return of(type);
    }

    private static ValueCodec of(AnnotatedType type) {
        List<AnnotatedType> arguments = type instanceof AnnotatedParameterizedType generic
                ? List.of(generic.getAnnotatedActualTypeArguments())
                : List.of();
        return of(erasure(type), arguments, Marks.on(type));
    }

    static Class<?> erasure(AnnotatedType type) {
        if (type.getType() instanceof Class<?> plain) {
            return plain;
        } else if (type.getType() instanceof ParameterizedType generic) {
            return (Class<?>) generic.getRawType();
        }
        throw new IllegalArgumentException(type.getType().getTypeName() + " is not a concrete type");
    }

    private static ValueCodec of(Class<?> declared, List<AnnotatedType> arguments, Marks marks) {
        Class<?> type = MethodType.methodType(declared).wrap().returnType();
        CodedBy custom = marks.take(CodedBy.class).orElse(type.getAnnotation(CodedBy.class));
        return marked(
                custom != null ? handWritten(custom, declared) : derived(type, arguments, marks), declared, marks);
    }

    private static ValueCodec derived(Class<?> type, List<AnnotatedType> arguments, Marks marks) {
        Scalar scalar = Scalar.of(type);
        if (scalar != null) {
            return scalar;
        } else if (IntegerCodec.holds(type)) {
            return new IntegerCodec(type, marks);
        } else if (type == byte[].class) {
            return BytesCodec.of(marks);
        } else if (type.isEnum()) {
            return new EnumCodec(type, marks);
        } else if (type.isRecord()) {
            return RecordCodec.of(type);
        } else if (type == List.class && arguments.size() == 1) {
            return new Wrappers.ListOf(of(arguments.get(0)));
        } else if (type == Map.class && arguments.size() == 2) {
            return new Wrappers.MapOf(of(arguments.get(0)), of(arguments.get(1)));
        } else if (type == Optional.class) {
            throw new IllegalArgumentException("only a last component or parameter can be Optional");
        }
        throw new IllegalArgumentException(
                type.getSimpleName()
                        + " has no form on the wire; use a record, a List<T>, a Map<K, V> or a byte[], or name a codec in @CodedBy");
    }

    @SuppressWarnings("unchecked")
    private static ValueCodec handWritten(CodedBy mark, Class<?> type) {
        String name = mark.value().getSimpleName();
        try {
            Class<?> reads = mark.value().getMethod("read", NexReader.class).getReturnType();
            if (reads != Object.class
                    && !MethodType.methodType(type).wrap().returnType().isAssignableFrom(reads)) {
                throw new IllegalArgumentException(
                        name + " reads " + reads.getSimpleName() + ", not " + type.getSimpleName());
            }
            Constructor<? extends Codec<?>> constructor = mark.value().getDeclaredConstructor();
            constructor.setAccessible(true);
            Object zero = type.isPrimitive() ? of(type).absent() : null;
            return new Wrappers.Marked(
                    (Codec<Object>) constructor.newInstance(), Wrappers.Marked.UNLIMITED, () -> zero, false);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(name + " needs a working constructor without parameters", e);
        }
    }

    /** Applies the marks that are not about the form on the wire. */
    private static ValueCodec marked(ValueCodec codec, Class<?> type, Marks marks) {
        boolean sized = type == String.class || type == byte[].class || type == List.class || type == Map.class;
        Optional<Max> max = sized ? marks.take(Max.class) : Optional.empty();
        Optional<Object> fallback = marks.take(Default.class).map(mark -> parse(codec, type, mark.value()));
        boolean secret = marks.take(Secret.class).isPresent() || type.isAnnotationPresent(Secret.class);
        marks.requireAllTaken(type);
        if (max.isEmpty() && fallback.isEmpty() && !secret) {
            return codec;
        }
        int limit =
                Require.between("@Max", max.map(Max::value).orElse(Wrappers.Marked.UNLIMITED), 0, Integer.MAX_VALUE);
        return new Wrappers.Marked(codec, limit, fallback.isPresent() ? fallback::get : codec::absent, secret);
    }

    private static Object parse(ValueCodec codec, Class<?> type, String text) {
        String problem = "@Default(\"" + text + "\") is no " + type.getSimpleName();
        try {
            if (codec instanceof IntegerCodec integer) {
                return integer.parse(text);
            } else if (codec == Scalar.STRING) {
                return text;
            } else if (codec == Scalar.FLOAT) {
                return Float.valueOf(text);
            } else if (codec == Scalar.DOUBLE) {
                return Double.valueOf(text);
            } else if (codec == Scalar.BOOLEAN && (text.equals("true") || text.equals("false"))) {
                return Boolean.valueOf(text);
            }
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(problem, e);
        }
        throw new IllegalArgumentException(problem);
    }

    /** The result of a {@code void} method. */
    private record Nothing() implements Codec<Object> {
        @Override
        public Object read(NexReader in) {
            return this;
        }

        @Override
        public void write(NexWriter out, @Nullable Object value) {}

        @Override
        public String describe(@Nullable Object value) {
            return "()";
        }
    }
}
