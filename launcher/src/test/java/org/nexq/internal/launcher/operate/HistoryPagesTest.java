package org.nexq.internal.launcher.operate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HistoryPagesTest {
    @ParameterizedTest
    @CsvSource({"604800s, 7d", "129600s, 36h", "5400s, 90m", "90s, 90s", "1500ms, 1500ms", "ever, ever"})
    void aBanShowsItsTimeInTheLargestUnitThatDividesIt(String stored, String shown) {
        var entry = JsonNodeFactory.instance.objectNode().put("type", "banned").put("for", stored);

        assertThat(HistoryPages.line(entry)).isEqualTo("banned  for: " + shown);
    }
}
