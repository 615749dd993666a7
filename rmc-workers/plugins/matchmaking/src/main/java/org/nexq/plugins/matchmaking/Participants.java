package org.nexq.plugins.matchmaking;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.Session;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;
import org.nexq.model.U32;

/** Who is in a gathering, and where they can be reached. Only its participants may ask. */
@Protocol(id = Protocols.MATCH_MAKING, name = Protocols.MATCH_MAKING_NAME, restartable = true)
record Participants(Settings settings, Hooks hooks) {
    @Method(13)
    List<@Pid Long> getParticipants(Call call, @U32 long gid) {
        return getDetailedParticipants(call, gid).stream()
                .map(ParticipantDetails::pid)
                .toList();
    }

    @Method(15)
    List<ParticipantDetails> getDetailedParticipants(Call call, @U32 long gid) {
        if (!settings.openParticipantLists()
                || VisibleLobbies.of(call, hooks).byIds(List.of(gid)).isEmpty()) {
            requireSeat(call, gid);
        }
        return new SeatTable(call.sql().readOnly()).details(gid);
    }

    /** A community is refused, since its members never connect to each other. */
    @Method(value = 16, name = "GetParticipantsURLs")
    List<StationUrl> getParticipantsUrls(Call call, @U32 long gid) {
        Sql sql = call.sql().readOnly();
        new LobbyTable(sql).get(gid);
        requireSeat(call, gid);
        return urlsOf(
                call,
                new SeatTable(sql)
                        .in(gid).stream()
                                .filter(seat -> !seat.byStranger())
                                .map(Seat::pid)
                                .toList());
    }

    @Method(value = 28, name = "GetSessionURL")
    Replies.Url getSessionUrl(Call call, @U32 long gid) {
        return getSessionUrls(call, gid).stream()
                .max(Comparator.comparing(StationUrl::isPublic))
                .map(url -> new Replies.Url(true, url.toString()))
                .orElse(new Replies.Url(false, ""));
    }

    @Method(value = 41, name = "GetSessionURLs")
    List<StationUrl> getSessionUrls(Call call, @U32 long gid) {
        Lobby lobby = new LobbyTable(call.sql().readOnly()).get(gid);
        requireSeat(call, gid);
        return hostUrls(call, lobby);
    }

    /** A host who has left the lobby may still be online, but is a stranger to those who joined since. */
    List<StationUrl> hostUrls(Call call, Lobby lobby) {
        return new SeatTable(call.sql().readOnly()).isReachableIn(lobby.id, lobby.host)
                ? urlsOf(call, List.of(lobby.host))
                : List.of();
    }

    private List<StationUrl> urlsOf(Call call, List<Long> pids) {
        return call.sessions().byPids(pids).stream()
                .flatMap(session -> session.stationUrls().stream()
                        .sorted(Comparator.comparing(url -> settings.publicUrlFirst() && !url.isPublic())))
                .toList();
    }

    private static void requireSeat(Call call, long gid) {
        Sql sql = call.sql().readOnly();
        if (!new SeatTable(sql).has(gid, call.caller().pid())) {
            GatheringLookups.requireGathering(sql, gid);
            throw new NexException(ResultCode.RENDEZVOUS_PERMISSION_DENIED);
        }
    }

    /** The same, in the protocol that NEX added for it. */
    @Protocol(id = Protocols.EXT, name = Protocols.EXT_NAME, restartable = true)
    record Ext(Participants participants) {
        private static final int MAX_SESSIONS = 32;

        @Method(2)
        List<@Pid Long> getParticipants(Call call, @U32 long gid, boolean onlyActive) {
            return getDetailedParticipants(call, gid, onlyActive).stream()
                    .map(ParticipantDetails::pid)
                    .toList();
        }

        @Method(3)
        List<ParticipantDetails> getDetailedParticipants(Call call, @U32 long gid, boolean onlyActive) {
            List<ParticipantDetails> all = participants.getDetailedParticipants(call, gid);
            if (!onlyActive) {
                return all;
            }
            Set<Long> online = call
                    .sessions()
                    .byPids(all.stream().map(ParticipantDetails::pid).toList())
                    .stream()
                    .map(Session::pid)
                    .collect(Collectors.toSet());
            return all.stream().filter(each -> online.contains(each.pid())).toList();
        }

        @Method(value = 4, name = "GetParticipantsURLs")
        List<GatheringUrls> getParticipantsUrls(Call call, @Max(MAX_SESSIONS) List<@U32 Long> gids) {
            return gids.stream()
                    .distinct()
                    .map(gid -> new GatheringUrls(gid, participants.getParticipantsUrls(call, gid)))
                    .toList();
        }

        /** The end of a gathering is pushed and never queued, so there is no deletion to take off a list. */
        @Method(value = 6, nonBlocking = true)
        void deleteFromDeletions() {}
    }
}
