package org.nexq.plugins.matchmaking;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Session;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * The players who join with one call.
 *
 * @param localSeats the caller's seat and those of the guests at the caller's console
 * @param others the connections of the players whom the caller brings along
 * @param teamGid a gathering that all of them are in, or 0
 */
record Party(Caller caller, int localSeats, List<Session> others, long teamGid, String message) {
    static Party alone(Call call, int participationCount, String message) {
        return new Party(call.caller(), Math.max(1, participationCount), List.of(), 0, message);
    }

    static Party of(Call call, int participationCount, List<Long> additional, long teamGid, String message) {
        Set<Long> pids = new LinkedHashSet<>(additional);
        pids.remove(call.caller().pid());
        List<Session> others = pids.isEmpty() ? List.of() : call.sessions().byPids(pids);
        if (teamGid != 0 && !pids.isEmpty()) {
            SeatTable seats = new SeatTable(call.sql());
            if (!seats.has(teamGid, call.caller().pid()) || !pids.stream().allMatch(pid -> seats.has(teamGid, pid))) {
                throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
            }
        }
        if (others.size() < pids.size()) {
            throw new NexException(ResultCode.RENDEZVOUS_USER_IS_OFFLINE);
        }
        return new Party(call.caller(), Math.max(1, participationCount), others, teamGid, message);
    }

    long pid() {
        return caller.pid();
    }

    int seats() {
        return localSeats + others.size();
    }

    List<Long> otherPids() {
        return others.stream().map(Session::pid).toList();
    }

    /** The caller first. */
    List<Long> pids() {
        return Stream.concat(Stream.of(pid()), otherPids().stream()).toList();
    }
}
