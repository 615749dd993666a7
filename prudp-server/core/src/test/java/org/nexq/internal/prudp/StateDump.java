package org.nexq.internal.prudp;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.nexq.internal.prudp.packet.PacketFormat;

/** Hashes every field that a server can reach. A field that is added, and that a handover forgets, makes two dumps differ. */
final class StateDump {
    /** Scratch space, counters, caches, and what the new server makes for itself. */
    private static final Set<String> NOT_STATE = Set.of(
            "PrudpEngine.game",
            "PrudpEngine.framing",
            "PrudpEngine.timing",
            "PrudpEngine.limits",
            "PrudpEngine.listener",
            "PrudpEngine.counters",
            "PrudpEngine.payloads",
            "PrudpEngine.transmitter",
            "PrudpEngine.packet",
            "PrudpEngine.messageBuffer",
            "PrudpEngine.packetStart",
            "PrudpEngine.packetEnd",
            "PrudpServer.scratch",
            "PrudpServer.secretHash",
            "ConnectAdmission.epochSeconds",
            "ConnectionTable.probe",
            "ConnectionTable.seed",
            "PeerRoute.hash",
            "SegmentPool.idleSmall",
            "SegmentPool.idleLarge",
            "TimerWheel.sparePages",
            "Ciphers.unreliableBase",
            "Connection.substream");

    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Stream.<Class<?>>iterate(
                            type, each -> each != Object.class && each != Record.class, Class::getSuperclass)
                    .flatMap(each -> Stream.of(each.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers())
                            && !NOT_STATE.contains(field.getDeclaringClass().getSimpleName() + "." + field.getName()))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private StateDump() {}

    /** A hash for each field of the server and of each connection. */
    static Map<String, Long> of(PrudpServer server, List<Connection> connections) {
        Map<String, Long> hashes = new HashMap<>();
        FIELDS.get(server.getClass()).forEach(field -> hashes.put(field.getName(), hash(server, field)));
        for (Connection connection : connections) {
            FIELDS.get(Connection.class)
                    .forEach(field -> hashes.put(hash(connection) + "." + field.getName(), hash(connection, field)));
        }
        return hashes;
    }

    private static long hash(Object owner, Field field) {
        try {
            Object value = field.get(owner);
            return owner instanceof Segment segment && value == segment.bytes
                    ? mix(
                            segment.bytes.length,
                            ByteBuffer.wrap(segment.bytes, 0, segment.length).hashCode())
                    : hash(value);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static long hash(Object value) {
        long hash = 1;
        if (value instanceof Connection connection) {
            return connection.session.route.address.port();
        } else if (value instanceof TimerWheel.Timer timer) {
            return hash(timer.owner);
        } else if (value instanceof PrudpEngine || value instanceof PacketFormat) {
            return value.getClass().hashCode();
        } else if (value instanceof Object[] items) {
            for (Object item : items) {
                hash = mix(hash, item == null ? 0 : hash(item));
            }
        } else if (value instanceof Collection<?> items) {
            return hash(items.toArray());
        } else if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                hash = (map instanceof LinkedHashMap ? mix(hash, 0) : hash)
                        + mix(hash(entry.getKey()), hash(entry.getValue()));
            }
        } else if (value == null
                || value instanceof Link
                || value instanceof Enum
                || !value.getClass().getName().startsWith("org.nexq.")) {
            return Arrays.deepHashCode(new Object[] {value});
        } else {
            for (Field field : FIELDS.get(value.getClass())) {
                hash = mix(hash, hash(value, field));
            }
        }
        return hash;
    }

    private static long mix(long hash, long next) {
        return Long.rotateLeft((hash + next) * 0x9E37_79B9_7F4A_7C15L, 29) + hash;
    }
}
