package org.nexq.plugins.matchmaking;

import java.util.List;
import org.nexq.api.Context;
import org.nexq.api.Gatherings;
import org.nexq.api.store.Sql;

/** What this plugin tells other plugins about its gatherings. */
record StockGatherings(Context context, Hooks hooks, JoinPolicy policy) implements Gatherings {
    @Override
    public List<Long> participantsOf(long gatheringId) {
        return new SeatTable(context.sql().readOnly()).pidsIn(gatheringId);
    }

    /** The other must have a seat, since a lobby can be handed to a player who never asked for it. */
    @Override
    public boolean mayContact(long pid, long otherPid) {
        Sql sql = context.sql().readOnly();
        SeatTable seats = new SeatTable(sql);
        VisibleLobbies viewer = new VisibleLobbies(sql, hooks, pid);
        for (Seat seat : seats.playedBy(List.of(otherPid))) {
            List<Long> participants = seats.pidsIn(seat.gid());
            if (participants.contains(pid)) {
                return true;
            }
            Lobby lobby = new LobbyTable(sql).get(seat.gid());
            if ((otherPid == lobby.host || otherPid == lobby.owner)
                    && viewer.sees(lobby, participants, VisibleLobbies.Route.LISTED)
                    && isOpenTo(pid, lobby, participants)) {
                return true;
            }
        }
        return false;
    }

    boolean isOpenTo(long pid, Lobby lobby, List<Long> participants) {
        MatchmakeSession session = lobby.session();
        return session.codeword().isEmpty()
                && !session.hasPassword()
                && policy.refusal(lobby, participants, pid, List.of(pid), 1, false)
                        .isEmpty();
    }
}
