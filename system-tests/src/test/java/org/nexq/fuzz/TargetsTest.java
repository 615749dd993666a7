package org.nexq.fuzz;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A short blind run, which keeps the targets in step with the parsers between runs of {@code scripts/fuzz}. */
class TargetsTest {
    private static final Map<String, Consumer<byte[]>> TARGETS = Map.of(
            "packets",
            PacketsTarget::fuzzerTestOneInput,
            "rmc",
            RmcTarget::fuzzerTestOneInput,
            "types",
            TypesTarget::fuzzerTestOneInput,
            "tickets",
            TicketsTarget::fuzzerTestOneInput,
            "envelopes",
            EnvelopesTarget::fuzzerTestOneInput,
            "captures",
            CapturesTarget::fuzzerTestOneInput);

    @ParameterizedTest
    @ValueSource(strings = {"packets", "rmc", "types", "tickets", "envelopes", "captures"})
    void randomInputBreaksNothing(String target) {
        Random random = new Random(1);
        for (int run = 0; run < 3000; run++) {
            // Mostly small values, which pass for lengths and tags.
            byte[] input = new byte[random.nextInt(120)];
            for (int i = 0; i < input.length; i++) {
                input[i] = (byte) random.nextInt(1 << random.nextInt(3) * 4);
            }
            assertThatCode(() -> TARGETS.get(target).accept(input))
                    .as(HexFormat.of().formatHex(input))
                    .doesNotThrowAnyException();
        }
    }
}
