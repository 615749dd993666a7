package org.nexq.plugins.matchmaking;

import java.util.ArrayList;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.AnyData;
import org.nexq.model.ResultRange;

/** Browsing that also says where each host is. A session that the caller could not join now comes with no URLs. */
@Protocol(id = Protocols.EXTENSION, name = Protocols.EXTENSION_NAME, restartable = true)
record BrowsingWithUrls(Browsing browsing, Participants participants, StockGatherings gatherings) {
    @Method(5)
    Replies.HoldersWithUrls browseMatchmakeSessionWithHostUrls(Call call, SearchCriteria criteria, ResultRange range) {
        Replies.SessionsWithUrls found = browseMatchmakeSessionWithHostUrlsNoHolder(call, criteria, range);
        return new Replies.HoldersWithUrls(
                found.sessions().stream().map(AnyData::of).toList(), found.urls());
    }

    @Method(43)
    Replies.SessionsWithUrls browseMatchmakeSessionWithHostUrlsNoHolder(
            Call call, SearchCriteria criteria, ResultRange range) {
        long pid = call.caller().pid();
        List<MatchmakeSession> sessions = browsing.browseMatchmakeSessionNoHolder(call, criteria, range);
        Sql sql = call.sql().readOnly();
        List<GatheringUrls> urls = new ArrayList<>();
        for (Lobby lobby : new LobbyTable(sql)
                .findAll(sessions.stream()
                        .map(session -> session.gathering().id())
                        .toList())) {
            List<Long> seated = new SeatTable(sql).pidsIn(lobby.id);
            boolean mayContact = seated.contains(pid) || gatherings.isOpenTo(pid, lobby, seated);
            urls.add(new GatheringUrls(lobby.id, mayContact ? participants.hostUrls(call, lobby) : List.of()));
        }
        return new Replies.SessionsWithUrls(sessions, urls);
    }

    @Method(53)
    Replies.SessionsWithUrls browseMatchmakeSessionWithHostUrlsNoHolderNoResultRange(
            Call call, SearchCriteria criteria) {
        return browseMatchmakeSessionWithHostUrlsNoHolder(call, criteria, criteria.resultRange());
    }
}
