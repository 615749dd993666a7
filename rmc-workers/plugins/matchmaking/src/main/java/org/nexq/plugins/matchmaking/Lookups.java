package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Wire.MAX_IDS;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Session;
import org.nexq.api.store.Sql;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;

/** Reading a gathering by its id. Like all reads, these run outside the serial group. */
@Protocol(id = Protocols.MATCH_MAKING, name = Protocols.MATCH_MAKING_NAME)
final class Lookups {
    @Method(13)
    public List<@Pid Long> getParticipants(Call call, @U32 long gid) {
        return participants(call, gid);
    }

    @Method(value = 20, name = "FindByID")
    public List<AnyData> findById(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        return gids.stream()
                .distinct()
                .map(gid -> find(call, gid))
                .flatMap(Optional::stream)
                .toList();
    }

    @Method(value = 21, name = "FindBySingleID")
    public Wire.Found findBySingleId(Call call, @U32 long gid) {
        return new Wire.Found(
                true, find(call, gid).orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID)));
    }

    @Method(value = 41, name = "GetSessionURLs")
    public List<StationUrl> getSessionUrls(Call call, @U32 long gid) {
        Sql sql = call.sql().readOnly();
        Lobby lobby = new LobbyTable(sql).get(gid);
        requireSeat(call, gid);
        return call.sessions().byPid(lobby.host).map(Session::stationUrls).orElse(List.of());
    }

    private static Optional<AnyData> find(Call call, long gid) {
        Sql sql = call.sql().readOnly();
        CommunityTable communities = new CommunityTable(sql);
        return new LobbyTable(sql)
                .find(gid)
                .map(lobby -> AnyData.of(shown(call, lobby)))
                .or(() -> communities
                        .find(gid)
                        .map(found ->
                                AnyData.of(communities.shownTo(call.caller().pid(), found))));
    }

    /** Only participants see a session's secrets. */
    static MatchmakeSession shown(Call call, Lobby lobby) {
        return new SeatTable(call.sql().readOnly()).has(lobby.id, call.caller().pid())
                ? lobby.session()
                : lobby.listing();
    }

    static void requireGathering(Sql sql, long gid) {
        if (new CommunityTable(sql).find(gid).isEmpty()) {
            new LobbyTable(sql).get(gid);
        }
    }

    private static void requireSeat(Call call, long gid) {
        Sql sql = call.sql().readOnly();
        if (!new SeatTable(sql).has(gid, call.caller().pid())) {
            requireGathering(sql, gid);
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
    }

    private static List<Long> participants(Call call, long gid) {
        requireSeat(call, gid);
        return new SeatTable(call.sql().readOnly()).pidsIn(gid);
    }

    /** The same, in the protocol that NEX added for it. */
    @Protocol(id = Protocols.EXT, name = Protocols.EXT_NAME)
    static final class Ext {
        @Method(2)
        public List<@Pid Long> getParticipants(Call call, @U32 long gid, boolean onlyActive) {
            List<Long> pids = participants(call, gid);
            return onlyActive
                    ? call.sessions().byPids(pids).stream().map(Session::pid).toList()
                    : pids;
        }
    }
}
