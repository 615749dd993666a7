package org.nexq.internal.front.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.nexq.internal.router.sessions.History;

class LimitedHistoryTest {
    private static final long CHEAT = 1;
    private static final long VICTIM = 2;

    private final List<String> entries = new ArrayList<>();
    private final History history =
            new LimitedHistory((pid, type, lobby, details) -> entries.add(pid + " " + type + " " + lobby), () -> {});

    private void flood(long seated) {
        for (long lobby = 1000; lobby < 2000; lobby++) {
            history.joined(seated, lobby, CHEAT);
            history.left(seated, lobby, Map.of());
        }
        assertThat(entries).hasSizeLessThan(1100).containsOnlyOnce("1 suppressed 0");
        entries.clear();
    }

    @Test
    void aFlooderIsStillSeenInAnotherPlayersLobbyButOnlyTwice() {
        flood(CHEAT);
        history.joined(VICTIM, 7, VICTIM);
        for (int i = 0; i < 100; i++) {
            history.joined(CHEAT, 7, CHEAT);
            history.left(CHEAT, 7, Map.of());
        }
        assertThat(entries).containsExactly("2 joined 7", "1 joined 7", "1 left 7", "1 joined 7", "1 left 7");
    }

    @Test
    void aFlooderIsSeenByAPlayerWhoJoinsThem() {
        flood(CHEAT);
        history.joined(CHEAT, 7, CHEAT);
        history.joined(VICTIM, 7, VICTIM);
        assertThat(entries).containsExactly("1 joined 7", "2 joined 7");
    }

    @Test
    void seatingAnotherPlayerCostsTheCaller() {
        flood(VICTIM);
        history.joined(VICTIM, 7, VICTIM);
        assertThat(entries).containsExactly("2 joined 7");
    }
}
