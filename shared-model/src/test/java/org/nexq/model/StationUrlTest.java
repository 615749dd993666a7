package org.nexq.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StationUrlTest {
    @Test
    void keepsAFieldWithoutValueAWidePidAndTheCustomSection() {
        StationUrl url = StationUrl.parse("prudp:/address=a;sid;PID=18446744073709551615#x=1");

        assertThat(url.scheme()).isEqualTo("prudp");
        assertThat(url.parameters())
                .containsExactly(entry("address", "a"), entry("sid", ""), entry("PID", "18446744073709551615"));
        assertThat(url.number("PID")).hasValue(-1);
        assertThat(url.number("sid")).isEmpty();
        assertThat(url.custom()).isEqualTo("x=1");
        assertThat(url.with("RVCID", 5)).hasToString("prudp:/address=a;sid=;PID=18446744073709551615;RVCID=5#x=1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "prudp:/", "prudps:/address=::1;port=1;Uri=https://a/b?c=d;unknown=7", "Uri=https://a"})
    void aPlainUrlIsWrittenAsItWasRead(String text) {
        assertThat(StationUrl.parse(text)).hasToString(text);
    }

    @Test
    void strayAndWrongPartsDoNoHarm() {
        StationUrl url = StationUrl.parse("udp:/;port=70000;type=3;#");

        assertThat(url).hasToString("udp:/port=70000;type=3");
        assertThat(url.port()).isZero();
        assertThat(url.isPublic()).isTrue();
        assertThat(url.without("type").isPublic()).isFalse();
        assertThat(StationUrl.parse("")).isEqualTo(StationUrl.EMPTY);
    }

    @Test
    void aValueCannotSmuggleInAnotherParameter() {
        assertThatIllegalArgumentException().isThrownBy(() -> StationUrl.of("prudp", "a;PID=2", 1));
    }

    @Test
    void whatParsesReadsBackTheSame() {
        assertThat(StationUrl.parse("udp:/a=1\0;b=2")).hasToString("udp:/a=1");
        assertThatIllegalArgumentException().isThrownBy(() -> StationUrl.EMPTY.with("a", "1\0"));
        assertThatIllegalArgumentException().isThrownBy(() -> StationUrl.parse("a".repeat(1024)));
    }

    @Test
    void anOverlongUrlDoesNotDecode() {
        Encoding encoding = Vectors.nex("3.5");
        byte[] bytes = new NexWriter(encoding).string("a".repeat(1025)).toByteArray();

        assertThatExceptionOfType(DecodeException.class).isThrownBy(() -> new NexReader(bytes, encoding).stationUrl());
    }
}
