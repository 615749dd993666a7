package org.nexq.internal.kerberos;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.model.Game;
import org.nexq.model.Preset;

class KeyDeriverTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 11, KeyDeriver.MAX_BATCH + 3})
    void keysThatAreDerivedTogetherEqualThoseDerivedAlone(int count) {
        List<Runnable> tasks = new ArrayList<>();
        KeyDeriver deriver = new KeyDeriver(tasks::add);
        List<CompletableFuture<byte[]>> keys = IntStream.range(0, count)
                .mapToObj(i -> deriver.derive(97L * i, "pässword" + i))
                .toList();

        tasks.forEach(Runnable::run);

        for (int i = 0; i < count; i++) {
            assertThat(keys.get(i).getNow(null)).isEqualTo(Keys.derive(Game.of(Preset.WIIU), 97L * i, "pässword" + i));
        }
    }
}
