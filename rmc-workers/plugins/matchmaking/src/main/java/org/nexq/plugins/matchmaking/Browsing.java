package org.nexq.plugins.matchmaking;

import static org.nexq.plugins.matchmaking.Structures.MAX_IDS;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.nexq.api.Attribute;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.AnyData;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.ResultRange;
import org.nexq.model.U32;

/** Finding sessions by criteria, id, owner or participant. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME, restartable = true)
record Browsing(Hooks hooks, RateLimits rateLimits) {
    static final Attribute<String> CODEWORD = Attribute.of("matchmaking.codeword", String.class);

    @Method(4)
    List<AnyData> browseMatchmakeSession(Call call, SearchCriteria criteria, ResultRange range) {
        return browseMatchmakeSessionNoHolder(call, criteria, range).stream()
                .map(AnyData::of)
                .toList();
    }

    @Method(42)
    List<MatchmakeSession> browseMatchmakeSessionNoHolder(Call call, SearchCriteria criteria, ResultRange range) {
        Search.checkSize(List.of(criteria), 0);
        rateLimits.beforeSearch(call.caller(), List.of(criteria));
        if (!criteria.codeword().isEmpty()) {
            call.sessions().set(call.caller().connectionId(), CODEWORD, criteria.codeword());
        }
        VisibleLobbies viewer = viewer(call);
        return listings(new Search(viewer, viewer.passesPolicy(), hooks, call.caller(), criteria).browse(range));
    }

    @Method(52)
    List<MatchmakeSession> browseMatchmakeSessionNoHolderNoResultRange(Call call, SearchCriteria criteria) {
        return browseMatchmakeSessionNoHolder(call, criteria, criteria.resultRange());
    }

    @Method(41)
    MatchmakeSession findMatchmakeSessionByGatheringIdDetail(Call call, @U32 long gid) {
        return viewer(call).get(gid).detail();
    }

    @Method(48)
    List<MatchmakeSession> findMatchmakeSessionByGatheringId(Call call, @Max(MAX_IDS) List<@U32 Long> gids) {
        return listings(viewer(call).byIds(gids));
    }

    @Method(49)
    MatchmakeSession findMatchmakeSessionBySingleGatheringId(Call call, @U32 long gid) {
        return viewer(call).get(gid).listing();
    }

    @Method(50)
    List<MatchmakeSession> findMatchmakeSessionByOwner(Call call, @Pid long owner, ResultRange range) {
        return listings(viewer(call)
                .page(new Where().and("owner = ?", owner), "gid", ResultPage.of(range), VisibleLobbies.Route.LISTED));
    }

    @Method(51)
    List<ByParticipantResult> findMatchmakeSessionByParticipant(Call call, ByParticipantParam param) {
        return playing(call, param.pids());
    }

    @Method(16)
    List<PlayingSession> getPlayingSession(Call call, @Max(MAX_IDS) List<@Pid Long> pids) {
        return playing(call, pids).stream()
                .map(found -> new PlayingSession(found.pid(), AnyData.of(found.session())))
                .toList();
    }

    @Method(31)
    List<SimplePlayingSession> getSimplePlayingSession(
            Call call, @Max(MAX_IDS) List<@Pid Long> pids, boolean includeCaller) {
        Set<Long> wanted = new HashSet<>(pids);
        if (includeCaller) {
            wanted.add(call.caller().pid());
        } else {
            wanted.remove(call.caller().pid());
        }
        return playing(call, wanted).stream()
                .map(found -> new SimplePlayingSession(
                        found.pid(),
                        found.session().gathering().id(),
                        found.session().gameMode(),
                        found.session().attributes().get(0)))
                .toList();
    }

    private List<ByParticipantResult> playing(Call call, Collection<Long> pids) {
        VisibleLobbies viewer = viewer(call);
        List<Seat> seats = new SeatTable(viewer.sql).playedBy(pids);
        Map<Long, MatchmakeSession> sessions = new HashMap<>();
        viewer.among(seats.stream().map(Seat::gid).toList(), VisibleLobbies.Route.LISTED)
                .forEach(seen -> sessions.put(seen.lobby().id, seen.listing()));
        List<ByParticipantResult> found = new ArrayList<>();
        for (Seat seat : seats) {
            MatchmakeSession session = sessions.get(seat.gid());
            if (session != null) {
                found.add(new ByParticipantResult(seat.pid(), session));
            }
        }
        return found;
    }

    private VisibleLobbies viewer(Call call) {
        return VisibleLobbies.of(call, hooks);
    }

    private static List<MatchmakeSession> listings(List<VisibleLobbies.Seen> lobbies) {
        return lobbies.stream().map(VisibleLobbies.Seen::listing).toList();
    }
}
