package org.nexq.model;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * NEX's {@code AnyDataHolder}: a structure that travels with the name of its type.
 *
 * <p>A holder whose name the {@link Encoding#withDataType encoding knows} is decoded as it is read. Any other keeps its
 * bytes and is written back unchanged. Either kind can be read {@link #as} its own type or as one of its bases, so a
 * server can edit the base of a structure that it has never heard of and pass the rest on.
 */
public final class AnyData {
    static final AnyData NULL = of(new NullData());

    private final String name;
    private final Content content;

    private sealed interface Content {}

    /** The encoding is that which it was read in, if it was. */
    private record Decoded(Record value, @Nullable Encoding encoding) implements Content {}

    private record Undecoded(byte[] body, Encoding encoding) implements Content {}

    private record NullData() implements Data {}

    private AnyData(String name, Content content) {
        this.name = name;
        this.content = content;
    }

    /** Holds a structure under its {@link TypeName}. */
    public static AnyData of(Record value) {
        return new AnyData(nameOf(value.getClass()), new Decoded(value, null));
    }

    /** Holds the bytes of a structure, which were written with {@code encoding}. */
    public static AnyData of(String name, byte[] body, Encoding encoding) {
        return new AnyData(name, new Undecoded(body.clone(), encoding));
    }

    /** The name of the structure's type, as the peer gave it. */
    public String name() {
        return name;
    }

    /** The structure, unless it is held as bytes. */
    public Optional<Record> value() {
        return content instanceof Decoded decoded ? Optional.of(decoded.value) : Optional.empty();
    }

    /** Whether the holder has the name of {@code type}, or holds a decoded structure with that base. */
    public boolean is(Class<? extends Record> type) {
        return name.equals(nameOf(type))
                || (content instanceof Decoded decoded && RecordCodec.hasLevelNamed(decoded.value, nameOf(type)));
    }

    /**
     * Returns the structure as {@code type}, which is its own type or one of its bases. Bytes are decoded whatever the
     * name says, since only the caller can know what an unknown type inherits from. A holder that was read may be taken
     * as another record of the same {@link TypeName}, so plugins need not share their records.
     *
     * @throws DecodeException if the holder has no such structure
     */
    public <T extends Record> T as(Class<T> type) {
        if (contentFor(type) instanceof Undecoded bytes) {
            return Codec.of(type).decode(bytes.body, bytes.encoding);
        }
        Record level = RecordCodec.level(((Decoded) content).value, type);
        if (level == null) {
            throw new DecodeException("the holder has a " + name + ", which is no " + type.getName());
        }
        return type.cast(level);
    }

    /**
     * Returns a holder of the same name in which {@code base} replaces the part that {@link #as} gives for its type.
     *
     * @throws DecodeException if the holder has no such part
     */
    public AnyData with(Record base) {
        if (contentFor(base.getClass()) instanceof Undecoded bytes) {
            Codec<Object> codec = Codecs.of(base.getClass());
            NexReader in = new NexReader(bytes.body, bytes.encoding);
            codec.read(in);
            NexWriter out = new NexWriter(bytes.encoding);
            codec.write(out, base);
            return new AnyData(
                    name, new Undecoded(out.raw(in.raw(in.remaining())).toByteArray(), bytes.encoding));
        }
        Decoded decoded = (Decoded) content;
        return new AnyData(name, new Decoded(RecordCodec.replaceLevel(decoded.value, base), decoded.encoding));
    }

    /** Goes back to bytes where the holder was decoded into somebody else's record for this type. */
    private Content contentFor(Class<?> type) {
        if (content instanceof Decoded decoded
                && decoded.encoding != null
                && RecordCodec.level(decoded.value, type) == null
                && RecordCodec.hasLevelNamed(decoded.value, nameOf(type))) {
            return new Undecoded(
                    new NexWriter(decoded.encoding).value(decoded.value).toByteArray(), decoded.encoding);
        }
        return content;
    }

    static String nameOf(Class<?> type) {
        TypeName named = type.getAnnotation(TypeName.class);
        return named != null ? named.value() : type.getSimpleName();
    }

    static AnyData read(NexReader in) {
        String name = in.string();
        in.beginBlock();
        in.beginBlock();
        Class<? extends Record> known = in.encoding().dataType(name);
        Content content = known == null
                ? new Undecoded(in.raw(in.remaining()), in.encoding())
                : new Decoded(in.value(known), in.encoding());
        in.endBlock();
        in.endBlock();
        return new AnyData(name, content);
    }

    void write(NexWriter out) {
        out.string(name).beginBlock().beginBlock();
        if (content instanceof Undecoded bytes) {
            out.raw(bytes.body);
        } else {
            out.value(((Decoded) content).value);
        }
        out.endBlock().endBlock();
    }

    /** Holders are equal if they have the same name, and equal structures or equal bytes. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof AnyData that) || !name.equals(that.name)) {
            return false;
        }
        if (content instanceof Undecoded mine && that.content instanceof Undecoded theirs) {
            return Arrays.equals(mine.body, theirs.body);
        }
        return value().equals(that.value());
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** Describes the structure with its secrets masked. Bytes may hide a token, so only their number is shown. */
    @Override
    public String toString() {
        if (content instanceof Undecoded bytes) {
            return "AnyData(" + Describe.text(name) + ", " + bytes.body.length + " bytes)";
        }
        Record value = ((Decoded) content).value;
        return Codecs.of(value.getClass()).describe(value);
    }
}
