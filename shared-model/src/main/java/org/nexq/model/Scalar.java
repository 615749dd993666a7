package org.nexq.model;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The codecs of the types that have one form on the wire. */
enum Scalar implements ValueCodec {
    BOOLEAN(Boolean.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    STRING(String.class),
    RESULT(ResultCode.class),
    DATE_TIME(DateTime.class),
    STATION_URL(StationUrl.class),
    VARIANT(Variant.class),
    ANY_DATA(AnyData.class),
    Q_UUID(UUID.class);

    private final Class<?> type;

    Scalar(Class<?> type) {
        this.type = type;
    }

    static @Nullable Scalar of(Class<?> boxedType) {
        for (Scalar scalar : values()) {
            if (scalar.type.isAssignableFrom(boxedType)) {
                return scalar;
            }
        }
        return null;
    }

    @Override
    public Object read(NexReader in) {
        return switch (this) {
            case BOOLEAN -> in.bool();
            case FLOAT -> in.f32();
            case DOUBLE -> in.f64();
            case STRING -> in.string();
            case RESULT -> in.result();
            case DATE_TIME -> in.dateTime();
            case STATION_URL -> in.stationUrl();
            case VARIANT -> in.variant();
            case ANY_DATA -> AnyData.read(in);
            case Q_UUID -> new UUID(in.u32() << 32 | words(in, 2), words(in, 4));
        };
    }

    @Override
    public void write(NexWriter out, Object value) {
        switch (this) {
            case BOOLEAN -> out.bool((Boolean) value);
            case FLOAT -> out.f32((Float) value);
            case DOUBLE -> out.f64((Double) value);
            case STRING -> out.string((String) value);
            case RESULT -> out.result((ResultCode) value);
            case DATE_TIME -> out.dateTime((DateTime) value);
            case STATION_URL -> out.stationUrl((StationUrl) value);
            case VARIANT -> out.variant((Variant) value);
            case ANY_DATA -> ((AnyData) value).write(out);
            case Q_UUID -> {
                UUID uuid = (UUID) value;
                out.u32(uuid.getMostSignificantBits() >>> 32);
                words(out, uuid.getMostSignificantBits(), 2);
                words(out, uuid.getLeastSignificantBits(), 4);
            }
        }
    }

    @Override
    public Object absent() {
        return switch (this) {
            case BOOLEAN -> false;
            case FLOAT -> 0f;
            case DOUBLE -> 0d;
            case STRING -> "";
            case RESULT -> ResultCode.SUCCESS;
            case DATE_TIME -> DateTime.NEVER;
            case STATION_URL -> StationUrl.EMPTY;
            case VARIANT -> new Variant.None();
            case ANY_DATA -> AnyData.NULL;
            case Q_UUID -> new UUID(0, 0);
        };
    }

    @Override
    public String describe(Object value) {
        return switch (this) {
            case STRING, STATION_URL -> Describe.text(value.toString());
            case ANY_DATA -> value.toString();
            default -> Describe.line(value.toString());
        };
    }

    /** A qUUID goes on in little-endian 16-bit words, the most significant first. */
    private static long words(NexReader in, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits = bits << 16 | in.u16();
        }
        return bits;
    }

    private static void words(NexWriter out, long bits, int count) {
        for (int i = count - 1; i >= 0; i--) {
            out.u16(bits >>> (16 * i) & 0xFFFF);
        }
    }
}
