package org.nexq.internal.launcher.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.internal.backup.Backup;
import org.nexq.internal.config.Config;

class DataCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        red     | default red | red and the server's bans and history
        red     | default     | the server's bans and history
        red     | red         | red
        default | default     | default
        """)
    void aSummaryNamesTheGameDefaultOnlyIfTheConfigHasIt(String game, String stored, String owners) {
        var summary = new Backup.Summary(List.of(stored.split(" ")), 2, 3, 0);

        assertThat(DataCommand.describe(summary, Config.of("games." + game + ".listen.auth-port=7000")))
                .isEqualTo("3 rows in 2 tables of " + owners);
    }
}
