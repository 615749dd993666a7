package org.nexq.examples.splatoon;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.model.AnyData;
import org.nexq.model.DateTime;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import org.nexq.plugins.matchmaking.Gathering;
import org.nexq.plugins.matchmaking.MatchmakeParam;
import org.nexq.plugins.matchmaking.MatchmakeSession;
import org.nexq.plugins.matchmaking.MatchmakingPlugin;
import org.nexq.testkit.TestServer;

class SplatoonPluginTest {
    @RegisterExtension
    final TestServer server = TestServer.of(new MatchmakingPlugin(), new SplatoonPlugin())
            .game(Game.builder(Preset.WIIU).nexVersion("3.8.15").build());

    @Test
    void playersWhoDifferOnlyInAttribute4Meet() {
        long lobby = match(1000, List.of(0L, 0L, 0L, 0L, 1L, 0L));

        assertThat(match(1001, List.of(0L, 0L, 0L, 0L, 2L, 0L))).isEqualTo(lobby);
        assertThat(match(1002, List.of(0L, 0L, 0L, 3L, 1L, 0L))).isNotEqualTo(lobby);
    }

    private long match(long pid, List<Long> attributes) {
        Gathering eightSeats = new Gathering(0, 0, 0, 8, 8, 1, 0, Gathering.MIGRATE_OWNER, 0, "");
        MatchmakeSession wanted = new MatchmakeSession(
                eightSeats,
                1,
                attributes,
                true,
                1,
                new byte[0],
                0,
                0,
                new byte[0],
                0,
                new MatchmakeParam(Map.of()),
                DateTime.NEVER,
                "",
                0,
                false,
                false,
                "");
        AnyData found = server.connect(pid)
                .call("AutoMatchmakePostpone", AnyData.of(wanted), "")
                .as(AnyData.class);
        return found.as(MatchmakeSession.class).gathering().id();
    }
}
