package org.nexq.internal.engine.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nexq.internal.process.StateDirectory;

class KeyFileTest {
    @Test
    void anotherWorkerFindsAKeyOnlyByItsPidAndPassword(@TempDir Path directory) {
        StateDirectory state = StateDirectory.at(directory);
        byte[] key = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
        KeyFile reader = new KeyFile(state, () -> new byte[32]);
        assertThat(reader.find(1000, "secret")).isNull();

        new KeyFile(state, () -> new byte[32]).add(1000, "secret", key);

        assertThat(reader.find(1000, "secret")).isEqualTo(key);
        assertThat(reader.find(1000, "changed")).isNull();
        assertThat(reader.find(1001, "secret")).isNull();
    }
}
