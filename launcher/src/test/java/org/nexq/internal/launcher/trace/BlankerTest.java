package org.nexq.internal.launcher.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.nexq.model.AnyData;
import org.nexq.model.Encoding;
import org.nexq.model.Game;
import org.nexq.model.Preset;

class BlankerTest {
    @Test
    void theBytesOfAnUndeclaredDataTypeAreNotSaved() {
        Encoding encoding = Game.of(Preset.WIIU).encoding();
        AnyData holder = AnyData.of("Card", new byte[] {1, 2, 3, 4}, encoding);

        assertThat(new Blanker(encoding).blank(Declared.of(AnyData.class), holder))
                .isEqualTo(AnyData.of("Card", new byte[0], encoding));
    }
}
