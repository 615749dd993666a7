package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Wire.MAX_IDS;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.ResultRange;
import org.nexq.model.U32;

/** Finding sessions by criteria, id, owner or participant. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME)
record Browsing(Hooks hooks) {
    @Method(4)
    public List<AnyData> browseMatchmakeSession(Call call, SearchCriteria criteria, ResultRange range) {
        return browseMatchmakeSessionNoHolder(call, criteria, range).stream()
                .map(AnyData::of)
                .toList();
    }

    @Method(42)
    public List<MatchmakeSession> browseMatchmakeSessionNoHolder(
            Call call, SearchCriteria criteria, ResultRange range) {
        return listings(new Search(call.sql().readOnly(), hooks, call.caller(), criteria).browse(range));
    }

    @Method(52)
    public List<MatchmakeSession> browseMatchmakeSessionNoHolderNoResultRange(Call call, SearchCriteria criteria) {
        return browseMatchmakeSessionNoHolder(call, criteria, criteria.resultRange());
    }

    @Method(41)
    public MatchmakeSession findMatchmakeSessionByGatheringIdDetail(Call call, @U32 long gid) {
        return Lookups.shown(call, table(call).get(gid));
    }

    @Method(48)
    public List<MatchmakeSession> findMatchmakeSessionByGatheringId(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        Map<Long, Lobby> found = table(call).findAll(gids);
        return listings(gids.stream()
                .distinct()
                .map(found::get)
                .filter(Objects::nonNull)
                .toList());
    }

    @Method(49)
    public MatchmakeSession findMatchmakeSessionBySingleGatheringId(Call call, @U32 long gid) {
        return table(call).get(gid).listing();
    }

    @Method(50)
    public List<MatchmakeSession> findMatchmakeSessionByOwner(Call call, @Pid long owner, ResultRange range) {
        return listings(table(call).page(new Where().and("owner = ?", owner), "gid", range));
    }

    @Method(51)
    public List<Wire.ByParticipantResult> findMatchmakeSessionByParticipant(Call call, Wire.ByParticipantParam param) {
        return playing(call, param.pids());
    }

    @Method(16)
    public List<Wire.PlayingSession> getPlayingSession(Call call, @Max(MAX_IDS) List<@Pid Long> pids) {
        return playing(call, pids).stream()
                .map(found -> new Wire.PlayingSession(found.pid(), AnyData.of(found.session())))
                .toList();
    }

    @Method(31)
    public List<Wire.SimplePlayingSession> getSimplePlayingSession(
            Call call, @Max(MAX_IDS) List<@Pid Long> pids, boolean includeCaller) {
        Set<Long> wanted = new HashSet<>(pids);
        if (includeCaller) {
            wanted.add(call.caller().pid());
        } else {
            wanted.remove(call.caller().pid());
        }
        return playing(call, wanted).stream()
                .map(found -> new Wire.SimplePlayingSession(
                        found.pid(),
                        found.session().gathering().id(),
                        found.session().gameMode(),
                        found.session().attributes().get(0)))
                .toList();
    }

    private static List<Wire.ByParticipantResult> playing(Call call, Collection<Long> pids) {
        List<Seat> seats = new SeatTable(call.sql().readOnly()).inSessions(pids);
        Map<Long, Lobby> lobbies =
                table(call).findAll(seats.stream().map(Seat::gid).distinct().toList());
        return seats.stream()
                .map(seat -> new Wire.ByParticipantResult(
                        seat.pid(),
                        Objects.requireNonNull(lobbies.get(seat.gid())).listing()))
                .toList();
    }

    private static LobbyTable table(Call call) {
        return new LobbyTable(call.sql().readOnly());
    }

    private static List<MatchmakeSession> listings(List<Lobby> lobbies) {
        return lobbies.stream().map(Lobby::listing).toList();
    }
}
