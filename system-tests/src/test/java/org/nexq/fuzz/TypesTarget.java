package org.nexq.fuzz;

import static org.nexq.fuzz.Input.require;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.model.AnyData;
import org.nexq.model.Base;
import org.nexq.model.Codec;
import org.nexq.model.Data;
import org.nexq.model.DateTime;
import org.nexq.model.DecodeException;
import org.nexq.model.Encoding;
import org.nexq.model.Max;
import org.nexq.model.NexVersion;
import org.nexq.model.NotificationEvent;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.Raw;
import org.nexq.model.ResultCode;
import org.nexq.model.Revision;
import org.nexq.model.Since;
import org.nexq.model.StationUrl;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;
import org.nexq.model.Variant;

/** Decodes every kind of NEX type. Only a {@link DecodeException} may be thrown, and what decodes must encode again. */
public final class TypesTarget {
    public enum Colour {
        RED,
        GREEN
    }

    public record Numbers(
            @U8 int a, @U16 int b, @U32 long c, @Pid long pid, short d, float e, double f, boolean g, Colour colour) {}

    public record Texts(
            String text,
            @Max(4) String brief,
            byte[] buffer,
            @QBuffer byte[] small,
            ResultCode result) {}

    public record Collections(
            List<List<String>> lists,
            Map<String, Variant> map,
            @Raw byte[] rest) {}

    public record Empty() {}

    /** A list may not have more entries than there are bytes left, so this one need not read back. */
    public record Empties(List<List<Empty>> lists) {}

    public record Parent(String name) implements Data {}

    public record Child(
            @Base Parent parent,
            @Since("3.5") int age,
            @Revision(1) String note,
            Optional<String> tail) {}

    public record Holder(List<AnyData> held) {}

    private static final List<Class<?>> TYPES = List.of(
            Numbers.class,
            Texts.class,
            Collections.class,
            Empties.class,
            Child.class,
            Holder.class,
            AnyData.class,
            StationUrl.class,
            Variant.class,
            DateTime.class,
            NotificationEvent.class);

    private static final Encoding PLAIN = Encoding.of(NexVersion.parse("3.0")).withStructureHeaders(false);
    private static final Encoding MODERN = Encoding.of(NexVersion.parse("4.6")).withStructureHeaders(true);
    private static final List<Encoding> ENCODINGS = List.of(
            PLAIN,
            PLAIN.withStringLengthSize(4).withDataType(Holder.class),
            MODERN.withPidSize(8),
            MODERN.withDataType(Child.class).withDataType(Holder.class).withMaxDepth(4));

    private TypesTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        Input input = new Input(bytes);
        exercise(Codec.of(input.pick(TYPES)), input.pick(ENCODINGS), input.rest());
    }

    private static <T> void exercise(Codec<T> codec, Encoding encoding, byte[] bytes) {
        T value;
        try {
            value = codec.decode(bytes, encoding);
            use(value);
        } catch (DecodeException refused) {
            return;
        }
        require(codec.describe(value).chars().noneMatch(Character::isISOControl), "a description is safe to print");
        if (value instanceof Empties) {
            return;
        }
        byte[] written = codec.encode(value, encoding);
        require(
                Arrays.equals(codec.encode(codec.decode(written, encoding), encoding), written),
                "what is written reads back the same");
    }

    /** Some types put off part of their parsing until they are asked. */
    private static void use(Object value) {
        if (value instanceof AnyData any) {
            any.value();
            any.as(Parent.class);
        } else if (value instanceof Holder holder) {
            holder.held().forEach(any -> any.value().ifPresent(TypesTarget::use));
        } else if (value instanceof StationUrl url) {
            require(url.with("port", url.port()).number("port").isPresent(), "a URL can be edited");
            url.number("PID");
            url.isPublic();
        } else if (value instanceof DateTime time) {
            time.toInstant();
        }
    }
}
