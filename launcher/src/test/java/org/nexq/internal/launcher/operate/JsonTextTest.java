package org.nexq.internal.launcher.operate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.junit.jupiter.api.Test;

class JsonTextTest {
    @Test
    void keysAreShownAsWords() {
        var value = JsonNodeFactory.instance.objectNode().put("wiiu_friends", 1).put("three_ds_friends", 2);

        assertThat(JsonText.lines(value, 1)).containsExactly("wiiu friends: 1", "3ds friends: 2");
    }
}
