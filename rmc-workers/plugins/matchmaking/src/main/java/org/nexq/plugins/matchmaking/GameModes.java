package org.nexq.plugins.matchmaking;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.nexq.api.Context;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * The partitions of the serial group. Calls about different game modes cannot meet, so they run side by side. A
 * partitioned method enters the mode of every lobby that it changes, before it relies on what it has read of it.
 */
final class GameModes {
    private static final int MAX_HINTS = 100_000;

    private final Context context;

    /** The modes that lobbies had when this worker last saw them, so that a lobby need not be read both before and after the lock. */
    private final Map<Long, Long> hints = new ConcurrentHashMap<>();

    GameModes(Context context) {
        this.context = context;
    }

    void enter(long gameMode) {
        context.enterPartition(gameMode);
    }

    /** Enters the mode that criteria ask for, or all modes if they allow several. */
    void enter(SearchCriteria criteria) {
        List<Range> modes = Range.merge(Range.parse(criteria.gameMode()));
        if (modes.size() == 1 && modes.get(0).low() == modes.get(0).high()) {
            enter(modes.get(0).low());
        } else {
            context.enterAllPartitions();
        }
    }

    /** Enters the mode of a lobby that the call has read or made. Returns whether it must be read again. */
    boolean enter(Lobby lobby) {
        if (hints.size() >= MAX_HINTS) {
            hints.clear();
        }
        hints.put(lobby.id, lobby.gameMode());
        return context.enterPartition(lobby.gameMode());
    }

    /** Reads a lobby in order to change it. */
    Optional<Lobby> find(long gid) {
        Optional.ofNullable(hints.get(gid)).ifPresent(context::enterPartition);
        while (true) {
            Optional<Lobby> lobby = new LobbyTable(context.sql()).find(gid);
            if (lobby.isEmpty() || !enter(lobby.get())) {
                return lobby;
            }
        }
    }

    Lobby get(long gid) {
        return find(gid).orElseThrow(() -> new NexException(ResultCode.RENDEZVOUS_SESSION_VOID));
    }
}
