package org.nexq.plugins.referee;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.nexq.api.Gatherings;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;

class RefereePluginTest {
    private static final List<Long> LOBBY = List.of(1000L, 1001L, 1002L);

    private static final class OneLobby implements Plugin {
        @Override
        public String name() {
            return "one-lobby";
        }

        @Override
        public void setup(Setup setup) {
            setup.provide(Gatherings.class, gid -> LOBBY);
        }
    }

    @RegisterExtension
    final TestServer server = TestServer.of(new RefereePlugin(), new OneLobby());

    private List<TestPlayer> players;
    private long round;

    @BeforeEach
    void startARound() {
        players = LOBBY.stream().map(server::connect).toList();
        players.forEach(player -> player.call("CreateStats", new Stats.InitParam(1, 100)));
        round = players.get(0)
                .call("StartRound", new Round.StartParam(1, 7, LOBBY))
                .as(Long.class);
    }

    private void report(int reporter, long winner) {
        players.get(reporter)
                .call(
                        "EndRound",
                        new Round.EndParam(
                                round,
                                LOBBY.stream()
                                        .map(pid -> new Round.Result(
                                                pid, 0, pid == winner ? 1 : 0, pid == winner ? 10 : -200, new byte[0]))
                                        .toList()));
    }

    private Stats stats(long pid) {
        return players.get(0).call("GetStatsPrimary", new Stats.Target(pid, 1)).as(Stats.class);
    }

    @Test
    void aLiarIsOutvoted() {
        report(2, 1002);
        report(2, 1002);
        report(0, 1000);
        report(1, 1000);
        assertThat(LOBBY).extracting(pid -> stats(pid).rating()).containsExactly(110L, 0L, 0L);
        assertThat(stats(1002).total()).isEqualTo(stats(1002).recent()).isEqualTo(new Stats.Counts(0, 0, 1, 0, 1, 0));
    }

    @Test
    void aPlayerWhoNeverEndsARoundKeepsTheirRatingAndTheRoundIsDeletedLater() {
        report(0, 1000);
        report(1, 1000);
        server.advance(Duration.ofMinutes(61));
        assertThat(LOBBY).extracting(pid -> stats(pid).rating()).containsExactly(110L, 0L, 100L);
        assertThat(stats(1002).total().disconnections()).isOne();
        server.advance(Duration.ofMinutes(61));
        assertThatThrownBy(() -> players.get(0).call("GetRound", round)).hasMessageContaining("RoundNotFound");
    }
}
