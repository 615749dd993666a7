package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.function.Consumer;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.Secret;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** What an owner may change about a session. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME, partitioned = true)
record Editing(GameModes modes, Settings settings, JoinPolicy policy, LobbyNotifications notifications) {
    @Method(1)
    void closeParticipation(Call call, @U32 long gid) {
        setOpen(call, gid, false);
    }

    @Method(2)
    void openParticipation(Call call, @U32 long gid) {
        setOpen(call, gid, true);
    }

    @Method(8)
    void modifyCurrentGameAttribute(Call call, @U32 long gid, @U32 long index, @U32 long value) {
        edit(call, gid, lobby -> lobby.setAttribute(index, value));
    }

    @Method(11)
    void updateApplicationBuffer(Call call, @U32 long gid, @Max(Structures.MAX_BUFFER) byte[] buffer) {
        edit(call, gid, lobby -> lobby.setApplicationBuffer(buffer));
    }

    @Method(12)
    void updateMatchmakeSessionAttribute(
            Call call, @U32 long gid, @Max(Structures.MAX_ATTRIBUTES) List<@U32 Long> attributes) {
        edit(call, gid, lobby -> lobby.setAttributes(attributes));
    }

    @Method(14)
    void updateMatchmakeSession(Call call, AnyData gathering) {
        MatchmakeSession session = Structures.session(gathering);
        edit(call, session.gathering().id(), lobby -> lobby.replaceTerms(session));
    }

    @Method(34)
    void updateProgressScore(Call call, @U32 long gid, @U8 int score) {
        edit(call, gid, lobby -> lobby.setProgress(score));
    }

    @Method(36)
    @Secret
    String generateMatchmakeSessionSystemPassword(Call call, @U32 long gid) {
        return editSystemPassword(call, gid, Lobby::newSystemPassword);
    }

    @Method(37)
    void clearMatchmakeSessionSystemPassword(Call call, @U32 long gid) {
        editSystemPassword(call, gid, lobby -> lobby.systemPassword = "");
    }

    @Method(44)
    void updateMatchmakeSessionPart(Call call, UpdateParam param) {
        edit(call, param.gid(), lobby -> {
            MatchmakeSession changed = param.applyTo(lobby.session());
            lobby.replaceTerms(changed);
            lobby.started = changed.startedTime();
        });
    }

    private void setOpen(Call call, long gid, boolean open) {
        Lobby found = modes.get(gid);
        boolean asParticipant = settings.participantsMayClose()
                && new SeatTable(call.sql()).has(gid, call.caller().pid());
        Lobby lobby = asParticipant ? found : Lobbies.owned(call, found);
        lobby.open = open;
        new LobbyTable(call.sql()).save(lobby);
    }

    private String editSystemPassword(Call call, long gid, Consumer<Lobby> change) {
        String password = edit(call, gid, change).systemPassword;
        notifications.systemPasswordChanged(gid, call.caller().pid(), password, new SeatTable(call.sql()).pidsIn(gid));
        return password;
    }

    Lobby edit(Call call, long gid, Consumer<Lobby> change) {
        Lobby lobby = Lobbies.owned(call, modes.get(gid));
        long community = lobby.session().community();
        change.accept(lobby);
        modes.enter(lobby);
        MatchmakeSession changed = lobby.session();
        if (changed.community() != community) {
            policy.requireMembers(changed, List.of(lobby.owner));
            policy.requireMembers(changed, new SeatTable(call.sql()).pidsIn(gid));
        }
        new LobbyTable(call.sql()).save(lobby);
        return lobby;
    }
}
