package org.nexq.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.nexq.model.Vectors.hex;
import static org.nexq.model.Vectors.nex;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RecordCodecTest {
    private static final Encoding BARE = nex("3.0");

    private static <T> T read(Class<T> type, String hex) {
        return Codec.of(type).decode(hex(hex), BARE);
    }

    private static byte[] write(Object value) {
        return new NexWriter(BARE).value(value).toByteArray();
    }

    enum Colour {
        RED,
        GREEN
    }

    enum Policy implements Numbered {
        ANYONE(1),
        FRIENDS(98),
        OTHER(0);

        private final int number;

        Policy(int number) {
            this.number = number;
        }

        @Override
        public int number() {
            return number;
        }
    }

    @Test
    void enumsAreNumbersAndMayTakeUnknownOnes() {
        record Choice(@U8 Colour colour, @Default("OTHER") Policy policy) {}

        assertThat(write(new Choice(Colour.GREEN, Policy.FRIENDS))).isEqualTo(hex("01 62000000"));
        assertThat(read(Choice.class, "01 62000000")).isEqualTo(new Choice(Colour.GREEN, Policy.FRIENDS));
        assertThat(read(Choice.class, "00 63000000").policy()).isEqualTo(Policy.OTHER);
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> read(Choice.class, "02 01000000"))
                .withMessage("Choice.colour: no Colour has the number 2");
    }

    @Test
    void aLimitOnTextCountsCharactersNotBytes() {
        record Note(@Max(256) String text) {}
        byte[] wide = write(new Note("あ".repeat(200)));

        assertThat(new NexReader(wide, BARE).u16()).isEqualTo(601);
        assertThat(Codec.of(Note.class).decode(wide, BARE).text()).hasSize(200);
        assertThat(Codec.of(Note.class)
                        .decode(write(new Note("😀".repeat(256))), BARE)
                        .text())
                .hasSize(512);
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> Codec.of(Note.class).decode(write(new Note("a".repeat(257))), BARE))
                .withMessage("Note.text: its length of 257 is over the limit of 256");
    }

    @Test
    void limitsHoldForListsMapsBuffersAndEntries() {
        record Bounded(
                @Max(1) List<@Max(1) @QBuffer byte[]> list,
                @Max(0) Map<Byte, Byte> map) {}

        assertThat(read(Bounded.class, "01000000 0100aa 00000000").list()).containsExactly(hex("aa"));
        for (String over :
                List.of("02000000 0000 0000 00000000", "01000000 0200aabb 00000000", "00000000 01000000 0101")) {
            assertThatExceptionOfType(DecodeException.class)
                    .isThrownBy(() -> read(Bounded.class, over))
                    .withMessageContaining("limit");
        }
    }

    @Test
    void aListOverTheEncodingsLimitIsRefusedAndMarkedAsSuch() {
        NexReader in = new NexReader(hex("03000000 010203"), BARE.withMaxListLength(2));

        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> in.list(NexReader::u8))
                .matches(DecodeException::overLimit);
    }

    @Test
    void aSmallMessageCannotClaimMoreEntriesThanItHasBytes() {
        record Empty() {}
        record Bomb(List<List<Empty>> lists) {}

        assertThat(read(Bomb.class, "01000000 03000000").lists().get(0)).hasSize(3);
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> read(Bomb.class, "00010000" + "00010000".repeat(256)))
                .withMessageContaining("more than the message can hold");
        assertThatExceptionOfType(DecodeException.class).isThrownBy(() -> read(byte[].class, "ffffffff"));
    }

    record Tree(List<Tree> children) {}

    record Nest(AnyData inner) {}

    @Test
    void nestingIsBoundedThroughListsAndThroughHolders() {
        assertThat(read(Tree.class, "01000000".repeat(31) + "00000000").children())
                .hasSize(1);
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> read(Tree.class, "01000000".repeat(100_000)))
                .matches(DecodeException::overLimit);

        AnyData nest = AnyData.of("Leaf", new byte[0], BARE);
        for (int i = 0; i < 33; i++) {
            nest = AnyData.of(new Nest(nest));
        }
        byte[] deep = write(nest);
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> Codec.of(AnyData.class).decode(deep, BARE.withDataType(Nest.class)))
                .matches(DecodeException::overLimit);
    }

    @Test
    void aFieldCannotReadPastTheEndOfItsStructure() {
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> Codec.of(ResultRange.class).decode(hex("00 04000000 01000000 02000000"), nex("3.5")))
                .withMessage("ResultRange.size: 4 bytes are needed and 0 are left");
    }

    @Test
    void stringsAreReadLenientlyAndWrittenWithOneNul() {
        assertThat(write("")).isEqualTo(hex("010000"));
        assertThat(read(String.class, "0000")).isEmpty();
        assertThat(read(String.class, "0400 61000000")).isEqualTo("a");
        assertThat(read(String.class, "0200 6162")).isEqualTo("ab");
        assertThat(read(String.class, "0200 ff00")).isEqualTo("\ufffd");
        assertThat(Codec.of(String.class).encode("a", BARE.withStringLengthSize(4)))
                .isEqualTo(hex("02000000 6100"));
        assertThat(Codec.of(String.class).decode(hex("02000000 6100"), BARE.withStringLengthSize(4)))
                .isEqualTo("a");
    }

    @Test
    void rawBytesTakeAFixedSizeOrTheRest() {
        record Blob(@Raw(2) byte[] magic, @Raw byte[] rest) {}

        assertThat(read(Blob.class, "0102 030405").rest()).isEqualTo(hex("030405"));
        assertThat(write(new Blob(hex("0102"), hex("03")))).isEqualTo(hex("010203"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(new Blob(hex("01"), hex(""))))
                .withMessage("Blob.magic: it has 1 bytes, not 2");
    }

    @Test
    void aUuidIsSevenLittleEndianFields() {
        UUID uuid = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");

        assertThat(write(uuid)).isEqualTo(hex("33221100 5544 7766 9988 bbaa ddcc ffee"));
        assertThat(read(UUID.class, "33221100 5544 7766 9988 bbaa ddcc ffee")).isEqualTo(uuid);
    }

    @Test
    void aValueThatDoesNotFitIsRefusedByNameAndNeverCutShort() {
        record Row(@Pid long pid, String text) {}

        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(new Row(1L << 32, "")))
                .withMessage("Row.pid: 4294967296 is not an unsigned 32-bit integer");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(new Row(1, "a".repeat(65_535))))
                .withMessageStartingWith("Row.text: 65536 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(new Row(1, null)))
                .withMessage("Row.text is null");
    }

    @Test
    void anOptionalCannotBeWrittenAfterAnEmptyOne() {
        record Tail(Optional<Byte> first, Optional<Byte> second) {}

        assertThat(read(Tail.class, "01")).isEqualTo(new Tail(Optional.of((byte) 1), Optional.empty()));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> write(new Tail(Optional.empty(), Optional.of((byte) 2))))
                .withMessageStartingWith("Tail.second");
    }

    record Percent(@U8 int value) {
        Percent {
            if (value > 100) {
                throw new IllegalArgumentException("over 100");
            }
        }
    }

    @Test
    void aConstructorThatRefusesItsArgumentsRefusesTheBytes() {
        assertThatExceptionOfType(DecodeException.class)
                .isThrownBy(() -> read(Percent.class, "65"))
                .withMessage("Percent: over 100");
    }

    @CodedBy(PointCodec.class)
    record Point(char x) {}

    static final class PointCodec implements Codec<Point> {
        @Override
        public Point read(NexReader in) {
            int revision = in.beginStructure();
            Point point = new Point((char) (in.u8() + revision));
            in.endStructure();
            return point;
        }

        @Override
        public void write(NexWriter out, Point value) {
            out.beginStructure(1).u8(value.x() - 1).endStructure();
        }
    }

    @Test
    void aHandWrittenCodecServesInsideDerivedOnes() {
        @Inline
        record Route(List<Point> points, AnyData held) {}
        Route route = new Route(List.of(new Point('b')), AnyData.of(new Point('c')));
        Encoding encoding = nex("3.5").withDataType(Point.class);

        byte[] bytes = Codec.of(Route.class).encode(route, encoding);

        assertThat(bytes).startsWith(hex("01000000 01 01000000 61"));
        assertThat(Codec.of(Route.class).decode(bytes, encoding)).isEqualTo(route);
    }

    @Secret
    @TypeName("Token")
    record Hidden(String text) {}

    @Test
    void descriptionsAreOneShortHarmlessLine() {
        record Chat(
                @Pid long from,
                String text,
                List<Hidden> tokens,
                Map<String, Variant> values,
                AnyData held,
                byte[] data) {}
        Chat chat = new Chat(
                -1,
                "a\n\u001b[2J\u202e\"",
                List.of(new Hidden("hunter2")),
                Map.of("k", new Variant.Text("\r")),
                AnyData.of(new Hidden("hunter2")),
                new byte[1000]);

        assertThat(Codec.of(Chat.class).describe(chat))
                .isEqualTo("Chat(from=18446744073709551615, text=\"a\\u000a\\u001b[2J\\u202e\\\"\", tokens=[<secret>], "
                        + "values={\"k\": Text[value=\\u000d]}, held=<secret>, data=0x" + "00".repeat(32)
                        + "... (1000 bytes))");
        assertThat(chat.held().name()).isEqualTo("Token");
        assertThat(AnyData.of("Token", write(new Hidden("hunter2")), BARE)).hasToString("AnyData(\"Token\", 10 bytes)");
    }

    record NoForm(Set<String> names) {}

    record Outer(List<NoForm> inner) {}

    record TooNarrow(@U32 int count) {}

    record TwoWidths(@U8 @U16 int count) {}

    record Misplaced(@Pid List<Long> pids) {}

    record BadVersion(@Since("three") int count) {}

    record NeverThere(@Since("4.0") @Before("3.0") int count) {}

    record BadDefault(@Default("many") int count) {}

    record LateBase(int count, @Base ResultRange range) {}

    record Gap(Optional<String> first, String second) {}

    record Endless(@Since("4.0") Endless next) {}

    record Generic<T>(T value) {}

    record WrongCodec(@CodedBy(PointCodec.class) String text) {}

    @Inline
    record Headless(@Revision(1) int count) {}

    static Stream<Arguments> mistakes() {
        return Stream.of(
                Arguments.of(Outer.class, "Outer.inner: NoForm.names: Set has no form on the wire"),
                Arguments.of(TooNarrow.class, "TooNarrow.count: @U32 needs a long"),
                Arguments.of(TwoWidths.class, "TwoWidths.count: it has two widths"),
                Arguments.of(Misplaced.class, "Misplaced.pids: @Pid does not apply to this List; put it inside"),
                Arguments.of(BadVersion.class, "BadVersion.count: \"three\" is not a NEX version"),
                Arguments.of(NeverThere.class, "NeverThere.count: @Since and @Before leave no version"),
                Arguments.of(BadDefault.class, "BadDefault.count: @Default(\"many\") is no int"),
                Arguments.of(LateBase.class, "LateBase.range: a @Base is the first component"),
                Arguments.of(Gap.class, "Gap.second: it follows an Optional"),
                Arguments.of(Endless.class, "Endless.next: a record can hold itself only through"),
                Arguments.of(Generic.class, "Generic.value: T is not a concrete type"),
                Arguments.of(WrongCodec.class, "WrongCodec.text: PointCodec reads Point, not String"),
                Arguments.of(Headless.class, "Headless: an @Inline record has no header"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsReportedByClassAndComponentEachTimeTheCodecIsAskedFor(Class<?> type, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> Codec.of(type)).withMessageStartingWith(message);
        assertThatIllegalArgumentException().isThrownBy(() -> Codec.of(type)).withMessageStartingWith(message);
    }

    interface Service {
        void call(Object anything);
    }

    @Test
    void aMistakeInASignatureNamesClassMethodAndParameter() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Codec.ofParameters(Service.class.getMethods()[0], 0))
                .withMessageStartingWith("Service.call() anything: Object has no form on the wire");
    }
}
