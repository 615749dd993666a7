package org.nexq.plugins.matchmaking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.DateTime;
import org.nexq.testkit.HistoryLine;
import org.nexq.testkit.TestPlayer;

@ParameterizedClass
@EnumSource(SqlDialect.class)
class ModerationTest extends MatchmakingFixture {
    @Test
    void anEjectedOwnerIsToldAndTheLobbyGoesOn() {
        TestPlayer owner = player();
        long gid = create(owner, new Terms());
        TestPlayer guest = playerIn(gid);
        forgetPushes(owner, guest);
        assertThat(server.command("matchmaking", "lobbies", "--player", guest.pid()))
                .contains("\"total\":1", "\"participants\":[1001,1002]");
        assertThat(server.command("matchmaking", "show", gid)).contains("\"owner\":1001", "\"address\":");

        server.command("matchmaking", "eject", gid, owner.pid());

        assertThat(heard(owner)).extracting(Heard::type).containsExactly(LobbyNotifications.UNREGISTERED);
        assertThat(heard(guest))
                .extracting(Heard::type)
                .contains(LobbyNotifications.OWNER_CHANGED, LobbyNotifications.LEFT);
        assertThat(participants(guest, gid)).containsExactly(guest.pid());
        assertThatThrownBy(() -> server.command("matchmaking", "eject", gid, owner.pid()))
                .hasMessage("Player 1001 is not in the lobby " + gid + ".");

        server.command("matchmaking", "close", gid);

        assertThat(heard(guest)).extracting(Heard::type).containsExactly(LobbyNotifications.UNREGISTERED);
        gone(guest, gid);
        assertThatThrownBy(() -> server.command("matchmaking", "show", 4_000_000_000L))
                .hasMessage("There is no lobby 4000000000.");
        assertThat(lobbyEvents)
                .containsExactly("CREATED 1001", "JOINED 1001", "JOINED 1002", "EJECTED 1001", "LEFT 1002", "ENDED 0");
        assertThat(server.history(owner.pid()))
                .extracting(HistoryLine::type)
                .containsExactly("connected", "joined", "left");
    }

    @Test
    void lobbiesThatEndWithTheirFrontAreAnnounced() {
        create(player(), new Terms());
        server.restartFront();
        assertThat(lobbyEvents).endsWith("ENDED 0");
    }

    @Test
    void erasingEndsThePlayersCommunitiesAndMemberships() {
        TestPlayer ann = player();
        TestPlayer bob = player();
        var community = new PersistentGathering(
                new Terms().session().gathering(), 0, "", List.of(), new byte[0], DateTime.NEVER, DateTime.NEVER, 0, 0);
        long anns = ann.call("CreateCommunity", community, "").as(Long.class);
        long bobs = bob.call("CreateCommunity", community, "").as(Long.class);
        ann.call("JoinCommunity", bobs, "", "");
        bob.call("JoinCommunity", anns, "", "");
        assertThat(server.export("matchmaking", ann.pid()))
                .contains("\"communities_joined\":[1,2]", "\"communities_owned\":[{\"id\":1,");

        server.erase("matchmaking", ann.pid());

        assertThat(server.export("matchmaking", ann.pid()))
                .isEqualTo("{\"lobbies\":[],\"communities_joined\":[],\"communities_owned\":[],\"blocked\":[]}");
        assertThat(server.export("matchmaking", bob.pid())).contains("\"communities_joined\":[2]");
    }
}
