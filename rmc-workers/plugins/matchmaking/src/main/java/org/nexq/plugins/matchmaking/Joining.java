package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_ALTERNATIVES;
import static org.nexq.plugins.matchmaking.Structures.MAX_IDS;
import static org.nexq.plugins.matchmaking.Structures.MAX_TEXT;

import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.Secret;
import org.nexq.model.Since;
import org.nexq.model.U16;
import org.nexq.model.U32;

/** The ways into a session, of which each generation of NEX added some. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME, partitioned = true)
record Joining(Parties parties, Lobbies lobbies, AutoMatch autoMatch) {
    @Method(6)
    CreateReply createMatchmakeSession(
            Call call, AnyData gathering, @Max(MAX_TEXT) String message, @Since("3.4") @U16 int participationCount) {
        Lobby lobby = create(Party.alone(call, participationCount, message), Structures.session(gathering));
        return new CreateReply(lobby.id, lobby.session().sessionKey());
    }

    @Method(38)
    MatchmakeSession createMatchmakeSessionWithParam(Call call, CreateParam param) {
        Party party = parties.of(call, param);
        return create(party, param.session()).session();
    }

    private Lobby create(Party party, MatchmakeSession session) {
        lobbies.prepare(party, session);
        return lobbies.create(party, session);
    }

    @Method(7)
    JoinReply joinMatchmakeSession(Call call, @U32 long gid, @Max(MAX_TEXT) String message) {
        return new JoinReply(joinMatchmakeSessionEx(call, gid, message, false, 1));
    }

    @Method(30)
    @Secret
    byte[] joinMatchmakeSessionEx(
            Call call,
            @U32 long gid,
            @Max(MAX_TEXT) String message,
            boolean ignoreBlockList,
            @Since("3.4") @U16 int participationCount) {
        return lobbies.join(
                        gid,
                        Party.alone(call, participationCount, message).ignoringBlockList(ignoreBlockList),
                        JoinPolicy.Passwords.NONE,
                        false)
                .session()
                .sessionKey();
    }

    @Method(39)
    MatchmakeSession joinMatchmakeSessionWithParam(Call call, JoinParam param) {
        Party party = parties.of(call, param);
        JoinPolicy.Passwords passwords = new JoinPolicy.Passwords(param.userPassword(), param.systemPassword());
        return reply(party, lobbies.join(param.gid(), party, passwords, param.behavior() == JoinParam.ALREADY_IN));
    }

    @Method(3)
    AnyData autoMatchmakePostpone(Call call, AnyData gathering, @Max(MAX_TEXT) String message) {
        return match(call, gathering, message, List.of(SearchCriteria.like(Structures.session(gathering))), List.of());
    }

    @Method(15)
    AnyData autoMatchmakeWithSearchCriteriaPostpone(
            Call call,
            @Max(MAX_ALTERNATIVES) List<SearchCriteria> criteria,
            AnyData gathering,
            @Max(MAX_TEXT) String message) {
        return match(call, gathering, message, criteria, List.of());
    }

    @Method(33)
    AnyData autoMatchmakeWithGatheringIdPostpone(
            Call call, @Max(MAX_IDS) List<@U32 Long> gids, AnyData gathering, @Max(MAX_TEXT) String message) {
        return match(call, gathering, message, List.of(), gids);
    }

    /** These methods have no participation count, so the free seats that the criteria ask for stand for the guests. */
    private AnyData match(
            Call call, AnyData gathering, String message, List<SearchCriteria> criteria, List<Long> among) {
        Party party = Party.alone(call, criteria.isEmpty() ? 1 : criteria.get(0).vacantParticipants(), message);
        return AnyData.of(autoMatch
                .match(party, Structures.session(gathering), criteria, among)
                .session());
    }

    @Method(40)
    MatchmakeSession autoMatchmakeWithParamPostpone(Call call, AutoMatchParam param) {
        Party party = parties.of(call, param);
        return reply(party, autoMatch.match(party, param.session(), param.criteria(), param.targetGids()));
    }

    private MatchmakeSession reply(Party party, Lobby lobby) {
        return lobby.sessionWithout(
                parties.settings().countWithoutJoiners() && lobby.owner != party.pid() ? party.seats() : 0);
    }
}
