package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_IDS;

import java.util.LinkedHashSet;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** Ending a gathering, and passing on the roles of host and owner. */
@Protocol(id = Protocols.MATCH_MAKING, name = Protocols.MATCH_MAKING_NAME, restartable = true)
record Ownership(Lobbies lobbies, Communities communities) {
    @Method(2)
    boolean unregisterGathering(Call call, @U32 long gid) {
        if (new CommunityTable(call.sql()).find(gid).isPresent()) {
            communities.unregister(call, gid);
        } else {
            lobbies.unregister(Lobbies.owned(call, gid), call.caller().pid());
        }
        return true;
    }

    @Method(3)
    boolean unregisterGatherings(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        new LinkedHashSet<>(gids).forEach(gid -> unregisterGathering(call, gid));
        return true;
    }

    /** The URL is not kept: participants are given the host's registered ones. */
    @Method(value = 27, name = "UpdateSessionURL")
    boolean updateSessionUrl(Call call, @U32 long gid, String url) {
        updateSessionHost(call, gid, false);
        return true;
    }

    @Method(26)
    boolean launchSession(Call call, @U32 long gid, String url) {
        return updateSessionUrl(call, gid, url);
    }

    @Method(43)
    boolean updateGatheringOwnership(Call call, @U32 long gid, boolean participantsOnly) {
        return lobbies.claim(new LobbyTable(call.sql()).get(gid), call.caller().pid());
    }

    @Method(40)
    void updateSessionHostV1(Call call, @U32 long gid) {
        Lobby lobby = new LobbyTable(call.sql()).get(gid);
        lobbies.takeOver(lobby, call.caller().pid(), lobby.gathering().hasAny(Gathering.HOST_MAY_OWN));
    }

    @Method(42)
    void updateSessionHost(Call call, @U32 long gid, boolean migrateOwner) {
        lobbies.takeOver(new LobbyTable(call.sql()).get(gid), call.caller().pid(), migrateOwner);
    }

    @Method(36)
    boolean migrateGatheringOwnershipV1(Call call, @U32 long gid, @Max(MAX_IDS) List<@Pid Long> candidates) {
        migrateGatheringOwnership(call, gid, candidates, true);
        return true;
    }

    @Method(44)
    void migrateGatheringOwnership(
            Call call, @U32 long gid, @Max(MAX_IDS) List<@Pid Long> candidates, boolean participantsOnly) {
        lobbies.handOver(call.caller(), Lobbies.owned(call, gid), candidates, participantsOnly);
    }
}
