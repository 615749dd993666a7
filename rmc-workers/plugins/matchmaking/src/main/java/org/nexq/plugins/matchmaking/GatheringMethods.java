package org.nexq.plugins.matchmaking;

import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.U32;

/** The oldest methods, which treat sessions and communities alike. A plain gathering is kept as a session. */
@Protocol(id = Protocols.MATCH_MAKING, name = Protocols.MATCH_MAKING_NAME, restartable = true)
record GatheringMethods(Lobbies lobbies, Communities communities, Editing editing, Leaving leaving) {
    /** The owner gets a seat at once, so that the gathering ends with their connection. */
    @Method(1)
    @U32
    long registerGathering(Call call, AnyData gathering) {
        if (gathering.is(PersistentGathering.class)) {
            return communities.createCommunity(call, gathering.as(PersistentGathering.class), "");
        }
        MatchmakeSession session = gathering.is(MatchmakeSession.class)
                ? gathering.as(MatchmakeSession.class)
                : MatchmakeSession.of(gathering.as(Gathering.class));
        Party party = Party.alone(call, 1, "");
        lobbies.prepare(party, session);
        return lobbies.create(party, session).id;
    }

    @Method(4)
    boolean updateGathering(Call call, AnyData gathering) {
        if (gathering.is(PersistentGathering.class)) {
            communities.updateCommunity(call, gathering.as(PersistentGathering.class));
        } else if (gathering.is(MatchmakeSession.class)) {
            editing.updateMatchmakeSession(call, gathering);
        } else {
            Gathering base = gathering.as(Gathering.class);
            editing.edit(
                    call, base.id(), lobby -> lobby.replaceTerms(lobby.session().with(base)));
        }
        return true;
    }

    /** An owner calls this after registering, and has a seat already. */
    @Method(11)
    boolean participate(Call call, @U32 long gid, @Max(Structures.MAX_TEXT) String message) {
        long pid = call.caller().pid();
        Optional<PersistentGathering> community = new CommunityTable(call.sql()).find(gid);
        long owner =
                community.map(PersistentGathering::owner).orElseGet(() -> new LobbyTable(call.sql()).get(gid).owner);
        if (pid == owner && new SeatTable(call.sql()).has(gid, pid)) {
            return true;
        } else if (community.isPresent()) {
            communities.joinCommunity(call, gid, message, "");
        } else {
            lobbies.join(gid, Party.alone(call, 1, message), JoinPolicy.Passwords.NONE, false);
        }
        return true;
    }

    @Method(12)
    boolean cancelParticipation(Call call, @U32 long gid, @Max(Structures.MAX_TEXT) String message) {
        return leaving.endParticipation(call, gid, message);
    }

    @Method(30)
    boolean setState(Call call, @U32 long gid, int state) {
        editing.edit(
                call,
                gid,
                lobby -> lobby.replaceTerms(
                        lobby.session().with(lobby.gathering().withState(state))));
        return true;
    }
}
