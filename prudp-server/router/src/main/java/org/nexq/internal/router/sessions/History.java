package org.nexq.internal.router.sessions;

import java.util.Locale;
import java.util.Map;
import org.nexq.api.CloseReason;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.HistoryEntry;
import org.nexq.internal.envelope.Peer;

/** Takes the entries of one game's history. It never waits. */
public interface History {
    /** Adds an entry about a player, and about a lobby unless that is 0. */
    void add(long pid, String type, long lobby, Map<String, String> details);

    default void connected(Peer peer) {
        add(
                peer.pid(),
                "connected",
                0,
                Map.of("address", peer.address().getAddress().getHostAddress(), "endpoint", word(peer.endpoint())));
    }

    default void disconnected(long pid, CloseReason reason) {
        add(pid, "disconnected", 0, Map.of("reason", word(reason)));
    }

    /** A player has taken a seat, by the call of {@code cause}, who may be another player. */
    default void joined(long pid, long lobby, long cause) {
        add(
                pid,
                HistoryEntry.JOINED,
                lobby,
                cause == pid ? Map.of() : Map.of("brought_by", Long.toUnsignedString(cause)));
    }

    default void left(long pid, long lobby, Map<String, String> details) {
        add(pid, HistoryEntry.LEFT, lobby, details);
    }

    /** {@code caller} is the player whose call made the report, or 0. */
    default void report(Effect.Report report, long caller) {
        if (report instanceof Effect.AddHistory entry) {
            add(entry.pid(), entry.type(), 0, entry.details());
        } else if (report instanceof Effect.Announce event) {
            switch (event.kind()) {
                case JOINED -> joined(event.pid(), event.lobbyId(), caller == 0 ? event.pid() : caller);
                case LEFT -> left(event.pid(), event.lobbyId(), Map.of());
                case EJECTED -> left(event.pid(), event.lobbyId(), Map.of("reason", "ejected"));
                case CREATED, ENDED -> {}
            }
        }
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
