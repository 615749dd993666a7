package org.nexq.internal.launcher.inspect.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.process.Failure;
import org.nexq.model.AnyData;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.U8;

class ArgumentsTest {
    record Point(@U8 int x, String label) {}

    record Route(
            Point start,
            List<Point> stops,
            byte[] data,
            boolean open,
            DateTime at,
            StationUrl url,
            ResultCode result,
            Optional<Long> last) {}

    interface Methods {
        void text(String value);

        void bytes(byte[] value);

        void wide(long value);

        void small(@U8 int value);

        void urls(List<StationUrl> value);

        void point(Point value);

        void held(AnyData value);

        void route(Route value);

        void tail(Optional<Boolean> value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text  | 007                    | 040030303700
            text  | null                   | 05006e756c6c00
            bytes | 00Ff                   | 0200000000ff
            wide  | 18446744073709551615   | ffffffffffffffff
            wide  | 0x10                   | 1000000000000000
            urls  | ["udp:/a=1"]           | 0100000009007564703a2f613d3100
            point | {x: 2, label: 007}     | 02040030303700
            held  | {Point: {x: 2, label: a}} | 0600506f696e740009000000050000000202006100
            tail  | true                   | 01
            """)
    void wordsBecomeTheParametersBytes(String method, String word, String hex) {
        assertThat(encode(method, word)).asHexString().isEqualToIgnoringCase(hex);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bytes | 0g                     | is no byte[] for value
            wide  | 18446744073709551616   | more than 64 bits
            wide  | [1]                    | is no long for value
            small | 1.5                    | is no int for value
            small | 256                    | do not fit Test.small(int value)
            held  | {}                     | where TYPE is one of Point
            held  | {Point: {x: 2}}        | Its form is {Point: {x: 0, label: ""}}.
            point | {x: 2}                 | label
            point | {x: 2, label: a, y: 1} | it has no field y
            point | {x: 2                  | is no Point for value
            """)
    void wordThatDoesNotFitIsNamed(String method, String word, String complaint) {
        assertThatThrownBy(() -> encode(method, word))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(complaint);
    }

    @Test
    void theFormThatAnErrorShowsIsAccepted() {
        String complaint = catchThrowable(() -> encode("route", "{}")).getMessage();
        String form = complaint.replaceAll(".*Its form is (.*)\\. For what.*", "$1");

        assertThat(form).startsWith("{start: {x: 0, label: \"\"}, stops: [], ");
        assertThat(encode("route", form.replace("last: null", "last: 7")))
                .hasSize(encode("route", form).length + Long.BYTES);
    }

    private static byte[] encode(String name, String word) {
        Method source = Stream.of(Methods.class.getMethods())
                .filter(method -> method.getName().equals(name))
                .findFirst()
                .orElseThrow();
        var signature = new MethodSignature(
                1,
                1,
                "Test",
                name,
                Set.of(),
                false,
                false,
                false,
                false,
                false,
                source,
                List.of(),
                Codec.ofParameters(source, 0),
                Codec.ofResult(source));
        return new Arguments(signature, List.of(word), List.of(Point.class))
                .encode(Game.of(Preset.N3DS).encoding().withStructureHeaders(false));
    }
}
