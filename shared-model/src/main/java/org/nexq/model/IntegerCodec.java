package org.nexq.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An integer whose width comes from its Java type, its annotations and perhaps the NEX version. */
final class IntegerCodec implements ValueCodec {
    private enum Width {
        S8,
        S16,
        S32,
        S64,
        U8,
        U16,
        U32,
        U64,
        PID
    }

    private record Earlier(NexVersion before, Width width) {}

    private final Width natural;
    private final Width latest;
    /** Narrowest first, so the first that applies holds. */
    private final Earlier[] earlier;

    IntegerCodec(Class<?> boxedType, Marks marks) {
        natural = boxedType == Byte.class
                ? Width.S8
                : boxedType == Short.class ? Width.S16 : boxedType == Integer.class ? Width.S32 : Width.S64;
        Map<Width, String> marked = new LinkedHashMap<>();
        marks.take(U8.class).ifPresent(mark -> marked.put(Width.U8, mark.before()));
        marks.take(U16.class).ifPresent(mark -> marked.put(Width.U16, mark.before()));
        marks.take(U32.class).ifPresent(mark -> marked.put(Width.U32, mark.before()));
        marks.take(U64.class).ifPresent(mark -> marked.put(Width.U64, ""));
        marks.take(Pid.class).ifPresent(mark -> marked.put(Width.PID, ""));

        List<Earlier> steps = new ArrayList<>();
        List<Width> unconditional = new ArrayList<>();
        marked.forEach((width, before) -> {
            requireRoomFor(width);
            if (before.isEmpty()) {
                unconditional.add(width);
            } else {
                steps.add(new Earlier(NexVersion.parse(before), width));
            }
        });
        if (unconditional.size() > 1) {
            throw new IllegalArgumentException("it has two widths; say with before = \"...\" when the narrower holds");
        }
        latest = !unconditional.isEmpty() ? unconditional.get(0) : boxedType.isEnum() ? Width.U32 : natural;
        earlier = steps.toArray(Earlier[]::new);
    }

    static boolean holds(Class<?> boxedType) {
        return boxedType == Byte.class
                || boxedType == Short.class
                || boxedType == Integer.class
                || boxedType == Long.class;
    }

    private void requireRoomFor(Width width) {
        boolean small = width == Width.U8 || width == Width.U16;
        if (natural != Width.S64 && !(small && natural == Width.S32)) {
            throw new IllegalArgumentException("@" + (width == Width.PID ? "Pid" : width) + " needs "
                    + (small ? "an int or a long" : "a long") + " to hold all its values");
        }
    }

    private Width width(Encoding encoding) {
        for (Earlier step : earlier) {
            if (encoding.version().compareTo(step.before) < 0) {
                return step.width;
            }
        }
        return latest;
    }

    long readLong(NexReader in) {
        return switch (width(in.encoding())) {
            case S8 -> (byte) in.u8();
            case S16 -> (short) in.u16();
            case S32 -> in.s32();
            case U8 -> in.u8();
            case U16 -> in.u16();
            case U32 -> in.u32();
            case S64, U64 -> in.u64();
            case PID -> in.pid();
        };
    }

    void writeLong(NexWriter out, long value) {
        switch (width(out.encoding())) {
            case S8 -> out.u8(value & 0xFF);
            case S16 -> out.u16(value & 0xFFFF);
            case S32 -> out.s32((int) value);
            case U8 -> out.u8(value);
            case U16 -> out.u16(value);
            case U32 -> out.u32(value);
            case S64, U64 -> out.u64(value);
            case PID -> out.pid(value);
        }
    }

    /** Reads the text of a {@link Default}. */
    Object parse(String text) {
        long value = Long.decode(text);
        Number boxed = box(value);
        if (boxed.longValue() != value) {
            throw new NumberFormatException();
        }
        return boxed;
    }

    private Number box(long value) {
        return switch (natural) {
            case S8 -> Byte.valueOf((byte) value);
            case S16 -> Short.valueOf((short) value);
            case S32 -> Integer.valueOf((int) value);
            default -> Long.valueOf(value);
        };
    }

    @Override
    public Object read(NexReader in) {
        return box(readLong(in));
    }

    @Override
    public void write(NexWriter out, Object value) {
        writeLong(out, ((Number) value).longValue());
    }

    @Override
    public Object absent() {
        return box(0);
    }

    @Override
    public String describe(Object value) {
        return latest == Width.U64 || latest == Width.PID ? Long.toUnsignedString((Long) value) : value.toString();
    }
}
