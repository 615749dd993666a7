package org.nexq.internal.prudp;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompressorTest {
    private static final byte[] TEXT = "The quick brown fox. ".repeat(12).getBytes(StandardCharsets.US_ASCII);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "000354686520717569636b2062726f776e20666f782e2020b3500000016520717569636b2062726f776e20666f782e20110000",
                "2654686520717569636b2062726f776e20666f782e2020c65000110000"
            })
    void readsWhatLiblzoWritesWhateverTheRatioByte(String hex) {
        byte[] packed = HexFormat.of().parseHex("01" + hex);
        byte[] out = new byte[1000];

        assertThat(Arrays.copyOf(out, new Compressor.Lzo().decompress(packed, packed.length, out)))
                .isEqualTo(TEXT);
        assertThat(new Compressor.Lzo().decompress(packed, packed.length, new byte[100]))
                .isNegative();
    }

    @Test
    void ratioIsTheQuotientPlusOneOrZeroForWhatDoesNotShrink() {
        byte[] noise = new byte[500];
        new Random(1).nextBytes(noise);
        for (Compressor compressor : List.of(new Compressor.Zlib(), new Compressor.Lzo())) {
            for (byte[] plain : List.of(TEXT, noise, new byte[1], new byte[60_000])) {
                byte[] bytes = Arrays.copyOf(plain, plain.length + Compressor.MAX_GROWTH);
                int length = compressor.compress(bytes, plain.length);
                assertThat(bytes[0] & 0xFF).isEqualTo(length > plain.length ? 0 : plain.length / (length - 1) + 1);
                assertThat(plain != TEXT || length < 100).isTrue();

                byte[] out = new byte[plain.length];
                assertThat(compressor.decompress(bytes, length, out)).isEqualTo(plain.length);
                assertThat(out).isEqualTo(plain);
            }
        }
    }
}
