package org.nexq.plugins.matchmaking;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Closed;
import org.nexq.api.ConnectionsLost;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;

/** The ways out of a gathering: by asking, or with the end of a connection. */
@Protocol(id = Protocols.EXT, name = Protocols.EXT_NAME, partitioned = true)
record Leaving(Context context, GameModes modes, Settings settings, Lobbies lobbies) {
    static final Duration SWEEP_PERIOD = Duration.ofSeconds(30);

    private static final int SWEEP_PAGE = 1000;

    @Method(1)
    boolean endParticipation(Call call, @U32 long gid, @Max(Structures.MAX_TEXT) String message) {
        long pid = call.caller().pid();
        Optional<Lobby> lobby = modes.find(gid);
        if (lobby.isEmpty()) {
            return leaveCommunity(call, gid);
        }
        List<Seat> seated = new SeatTable(call.sql()).in(gid);
        Seat own = seated.stream()
                .filter(seat -> seat.pid() == pid)
                .findAny()
                .orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING));
        lobbies.leave(lobby.get(), seated, own, LobbyNotifications.LEFT, message);
        return true;
    }

    private boolean leaveCommunity(Call call, long gid) {

        Optional<Seat> seat = new SeatTable(call.sql()).find(gid, call.caller().pid());
        if (seat.isEmpty()) {
            GatheringLookups.requireGathering(call.sql(), gid);
            throw new NexException(ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING);
        }
        context.enterAllPartitions();
        new SeatTable(call.sql()).remove(seat.get());
        return true;
    }

    void onClose(Closed closed) {
        long connectionId = closed.session().connectionId();
        disconnect(connectionId, connectionId);
    }

    /** Lobbies that nobody is left in go in bulk. Those shared with other nodes carry on as after any disconnect. */
    void onConnectionsLost(ConnectionsLost lost) {
        lobbies.announceEnded(
                new LobbyTable(context.sql()).deleteAbandonedBy(lost.firstConnectionId(), lost.lastConnectionId()));
        disconnect(lost.firstConnectionId(), lost.lastConnectionId());
    }

    /**
     * Ends lobbies that have stayed empty, and frees the seats whose close event failed, as when the store was down.
     */
    void sweep() {
        Instant now = context.clock().instant();
        lobbies.announceEnded(
                new LobbyTable(context.sql()).deleteEmptiedBefore(now.minus(settings.emptySessionLifetime())));

        // A new seat is spared: another node's connection may not have reached this node's directory yet.
        List<Seat> page = new SeatTable(context.sql()).nextToSweep(now.minus(SWEEP_PERIOD), SWEEP_PAGE);
        if (page.isEmpty()) {
            return;
        }
        Set<Long> doubtful = page.stream().map(Seat::connectionId).collect(Collectors.toCollection(LinkedHashSet::new));
        context.sessions()
                .byPids(page.stream().map(Seat::pid).distinct().toList())
                .forEach(live -> doubtful.remove(live.connectionId()));
        for (long connectionId : doubtful) {
            if (context.sessions().byConnection(connectionId).isEmpty()) {
                disconnect(connectionId, connectionId);
            }
        }
    }

    private void disconnect(long firstConnectionId, long lastConnectionId) {
        for (Seat seat : new SeatTable(context.sql()).ofConnections(firstConnectionId, lastConnectionId)) {
            leave(seat);
        }
    }

    /** A community is persistent, so its members leave in silence. */
    private void leave(Seat seat) {
        new LobbyTable(context.sql())
                .find(seat.gid())
                .ifPresentOrElse(
                        lobby -> lobbies.leave(lobby, seat, LobbyNotifications.DISCONNECTED, ""),
                        () -> new SeatTable(context.sql()).remove(seat));
    }
}
