package org.nexq.plugins.matchmaking;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Session;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Decides whom a caller may bring along. NEX does not ask those players, so each needs a tie to the caller. */
record Parties(Context context, Settings settings, Hooks hooks) {
    /** What the parameters of creating, joining and auto-match have in common. */
    interface Param {
        int participationCount();

        List<Long> additionalParticipants();

        /** A gathering that the caller says all of them are in, or 0. */
        long gidForParticipationCheck();

        String message();
    }

    Party of(Call call, Param param) {
        long teamGid = param.gidForParticipationCheck();
        Set<Long> pids = new LinkedHashSet<>(param.additionalParticipants());
        pids.remove(call.caller().pid());
        if (!pids.isEmpty()) {
            context.enterAllPartitions();
        }
        Set<Long> strangers = new LinkedHashSet<>(pids);
        if (teamGid != 0 && !pids.isEmpty()) {
            strangers.removeAll(teamMates(call, teamGid, pids));
        }
        if (!strangers.isEmpty()) {
            strangers.removeAll(hooks.friendsOf(call.caller().pid()));
        }
        // This comes first, so that the error does not tell whether a stranger is online.
        if (!strangers.isEmpty() && !settings.allowStrangersInParties()) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_PERMISSION_DENIED,
                    "an additional participant is neither the caller's friend nor in the session gidForParticipationCheck;"
                            + " settings.matchmaking.allow-strangers-in-parties permits that");
        }
        List<Session> others = pids.isEmpty() ? List.of() : call.sessions().byPids(pids);
        if (others.size() < pids.size()) {
            throw new NexException(ResultCode.RENDEZVOUS_USER_IS_OFFLINE);
        }
        return new Party(
                call.caller(),
                Math.max(1, param.participationCount()),
                others,
                strangers,
                teamGid,
                param.message(),
                false);
    }

    /**
     * Requires the caller and these players to be in a gathering, and returns those whom it ties to the caller. A
     * community ties nobody, since its members need never have met.
     */
    private static Set<Long> teamMates(Call call, long gid, Set<Long> pids) {
        SeatTable table = new SeatTable(call.sql());
        List<Seat> seats = table.findAll(gid, pids);
        if (seats.size() < pids.size() || !table.has(gid, call.caller().pid())) {
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        } else if (new CommunityTable(call.sql()).find(gid).isPresent()) {
            return Set.of();
        }
        return seats.stream().filter(seat -> !seat.byStranger()).map(Seat::pid).collect(Collectors.toSet());
    }
}
