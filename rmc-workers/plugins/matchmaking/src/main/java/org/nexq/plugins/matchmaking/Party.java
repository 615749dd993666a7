package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.nexq.api.Call;
import org.nexq.api.Caller;
import org.nexq.api.Session;

/**
 * The players who join with one call.
 *
 * @param localSeats the caller's seat and those of the guests at the caller's console
 * @param others the connections of the players whom the caller brings along
 * @param strangers the pids of those among them who have no tie to the caller
 * @param teamGid a gathering that all of them are in, or 0
 */
record Party(
        Caller caller,
        int localSeats,
        List<Session> others,
        Set<Long> strangers,
        long teamGid,
        String message,
        boolean ignoresBlockList) {
    static Party alone(Call call, int participationCount, String message) {
        return new Party(call.caller(), Math.max(1, participationCount), List.of(), Set.of(), 0, message, false);
    }

    Party ignoringBlockList(boolean ignores) {
        return new Party(caller, localSeats, others, strangers, teamGid, message, ignores);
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
