package org.nexq.plugins.matchmaking;

import static org.nexq.model.ResultCode.CORE_INVALID_ARGUMENT;
import static org.nexq.plugins.matchmaking.MatchmakingFixture.refused;
import static org.nexq.plugins.matchmaking.Terms.terms;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LobbyTest {
    /** Each byte that is not UTF-8 is read as U+FFFD, which takes three to write. */
    @ParameterizedTest
    @ValueSource(ints = {3000, 30_000})
    void aSessionThatHasGrownInDecodingIsRefusedAsTooLarge(int badBytes) {
        MatchmakeSession session =
                terms().param("name", "\uFFFD".repeat(badBytes)).session();
        refused(CORE_INVALID_ARGUMENT, () -> Lobby.check(session));
    }
}
