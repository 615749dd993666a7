package org.nexq.internal.engine.call;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Next;
import org.nexq.api.Protocol;
import org.nexq.api.SetupException;
import org.nexq.internal.rmc.RmcMessage;
import org.nexq.model.Codec;

/**
 * What the annotations and types of one {@link Method} say about it on the wire.
 *
 * @param supplied the types of the leading parameters, which NexQ supplies and the request does not hold
 */
public record MethodSignature(
        int protocol,
        int method,
        String protocolName,
        String methodName,
        Set<Endpoint> endpoints,
        boolean oneWay,
        boolean nonBlocking,
        boolean holdsPushes,
        boolean restartable,
        boolean partitioned,
        java.lang.reflect.Method source,
        List<Class<?>> supplied,
        Codec<Object[]> parameters,
        Codec<Object> result) {
    private static final int MAX_PROTOCOL = 0xFFFF;
    private static final int MAX_METHOD = 0x7FFF;

    /** All games of a server share a stock plugin's classes, and so what is read from them. */
    private static final ClassValue<List<MethodSignature>> BY_TYPE = new ClassValue<>() {
        @Override
        protected List<MethodSignature> computeValue(Class<?> type) {
            return read(type);
        }
    };

    /** One number for a pair of ids. Pairs out of range, which any client can send, share one that no method has. */
    public static int key(int protocol, int method) {
        return (protocol & ~MAX_PROTOCOL) == 0 && (method & ~MAX_METHOD) == 0 ? protocol << 15 | method : -1;
    }

    public int key() {
        return key(protocol, method);
    }

    /** Returns a copy that serves the same Java method under other RMC ids and names. */
    public MethodSignature as(
            int protocolId,
            int methodId,
            String protocolText,
            String methodText,
            Set<Endpoint> on,
            boolean unanswered) {
        return new MethodSignature(
                protocolId,
                methodId,
                protocolText,
                methodText,
                on,
                unanswered,
                nonBlocking,
                holdsPushes,
                restartable,
                partitioned,
                source,
                supplied,
                parameters,
                result);
    }

    /** Such as {@code Greeter.Greet}. */
    public String name() {
        return protocolName + "." + methodName;
    }

    /** Such as {@code 150:1}. */
    public String ids() {
        return protocol + ":" + method;
    }

    /** Such as {@code Greeter.greet()}: where an author finds it. */
    public String place() {
        return placeOf(source);
    }

    public boolean returnsVoid() {
        return source.getReturnType() == void.class;
    }

    /**
     * Reads the methods of a service or a push interface, in order of id.
     *
     * @throws SetupException naming the class and the method at fault
     */
    public static List<MethodSignature> allOf(Class<?> type) {
        return BY_TYPE.get(type);
    }

    private static List<MethodSignature> read(Class<?> type) {
        Protocol protocol = type.getAnnotation(Protocol.class);
        require(protocol != null, type.getName() + " is not marked @Protocol.");
        require(
                key(protocol.id(), 0) >= 0,
                type.getSimpleName() + " has the protocol id " + protocol.id() + ", but ids run from 0 to 65535.");
        require(protocol.endpoints().length > 0, type.getSimpleName() + " names no endpoint.");
        List<MethodSignature> signatures = markedMethods(type).stream()
                .map(method -> of(type, protocol, method))
                .sorted(Comparator.comparingInt(MethodSignature::method).thenComparing(MethodSignature::place))
                .toList();
        require(!signatures.isEmpty(), type.getSimpleName() + " has no method marked @Method.");
        for (int i = 1; i < signatures.size(); i++) {
            MethodSignature one = signatures.get(i - 1);
            MethodSignature other = signatures.get(i);
            require(
                    one.method != other.method,
                    one.place() + " and " + other.place() + " both have the id " + one.method + ".");
        }
        return signatures;
    }

    private static List<java.lang.reflect.Method> markedMethods(Class<?> type) {
        List<java.lang.reflect.Method> candidates = new ArrayList<>(List.of(type.getMethods()));
        for (Class<?> level = type; level != null; level = level.getSuperclass()) {
            candidates.addAll(List.of(level.getDeclaredMethods()));
        }
        Set<String> seen = new HashSet<>();
        return candidates.stream()
                .filter(method -> method.isAnnotationPresent(Method.class) && !method.isBridge())
                .filter(method -> seen.add(method.getName() + Arrays.toString(method.getParameterTypes())))
                .toList();
    }

    private static MethodSignature of(Class<?> type, Protocol protocol, java.lang.reflect.Method source) {
        Method mark = source.getAnnotation(Method.class);
        String place = placeOf(source);
        require(key(0, mark.value()) >= 0, place + " has the id " + mark.value() + ", but ids run from 0 to 32767.");
        boolean oneWay = mark.oneWay() || (RmcMessage.isOneWay(protocol.id()) && source.getReturnType() == void.class);
        require(!oneWay || source.getReturnType() == void.class, place + " is one-way, so it must return void.");
        require(!type.isInterface() || !Modifier.isStatic(source.getModifiers()), place + " must not be static.");

        List<Class<?>> types = List.of(source.getParameterTypes());
        List<Class<?>> supplied =
                types.stream().takeWhile(MethodSignature::isSupplied).toList();
        require(
                types.stream().skip(supplied.size()).noneMatch(MethodSignature::isSupplied),
                place + " must take its Call and Next before its other parameters.");
        String name = source.getName();
        try {
            return new MethodSignature(
                    protocol.id(),
                    mark.value(),
                    protocol.name().isEmpty() ? type.getSimpleName() : protocol.name(),
                    mark.name().isEmpty()
                            ? name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1)
                            : mark.name(),
                    Set.copyOf(List.of(protocol.endpoints())),
                    oneWay,
                    mark.nonBlocking(),
                    mark.holdsPushes(),
                    protocol.restartable() || protocol.partitioned(),
                    protocol.partitioned(),
                    source,
                    supplied,
                    Codec.ofParameters(source, supplied.size()),
                    Codec.ofResult(source));
        } catch (IllegalArgumentException e) {
            String reason = String.valueOf(e.getMessage());
            throw new SetupException((reason.contains(place) ? "" : place + ": ") + reason);
        }
    }

    private static boolean isSupplied(Class<?> type) {
        return type == Call.class || type == Next.class;
    }

    private static String placeOf(java.lang.reflect.Method method) {
        return method.getDeclaringClass().getSimpleName() + "." + method.getName() + "()";
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw new SetupException(problem);
        }
    }
}
