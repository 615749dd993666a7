package org.nexq.internal.envelope;

import java.util.stream.Stream;
import org.nexq.api.CloseReason;
import org.nexq.api.Delivery;
import org.nexq.api.LobbyEvent;

/** Work for a plugin that no client asked for. A connection's events run in order with its calls. */
public sealed interface Event {
    /** What a plugin can listen for. Jobs are registered by name instead. */
    enum Type {
        CONNECTED(Connected.class),
        CLOSED(Closed.class),
        CONNECTIONS_LOST(ConnectionsLost.class),
        DELIVERY(DeliveryReport.class),
        LOBBY(Lobby.class),
        JOB(Job.class);

        private final Class<? extends Event> record;

        Type(Class<? extends Event> record) {
            this.record = record;
        }
    }

    default Type type() {
        return Stream.of(Type.values())
                .filter(type -> type.record.isInstance(this))
                .findAny()
                .orElseThrow();
    }

    /** Whether plugins rely on it to clean up, so that a handler that fails gets further attempts. */
    default boolean cleansUp() {
        return this instanceof Closed || this instanceof ConnectionsLost;
    }

    /** A secure connection has opened. */
    @Tag(0)
    record Connected(Peer peer) implements Event {}

    /** A secure connection has ended, and so has its last call. The front makes three attempts. */
    @Tag(1)
    record Closed(DirectoryEntry entry, CloseReason reason) implements Event {}

    /**
     * Every connection with an id in this range has ended, perhaps without a close
     * event: its front has ended or its node is gone. Ids are positive. The front makes three attempts.
     */
    @Tag(2)
    record ConnectionsLost(long firstConnectionId, long lastConnectionId)
            implements Event, org.nexq.api.ConnectionsLost {}

    /** What became of a tracked push. One to somebody offline is lost, with 0 for whichever id is not known. */
    @Tag(3)
    record DeliveryReport(long connectionId, long pid, long token, boolean acknowledged) implements Event, Delivery {}

    /** What a plugin has announced of a lobby. */
    @Tag(5)
    record Lobby(LobbyEvent.Kind kind, long lobbyId, long pid) implements Event, LobbyEvent {}

    /** A scheduled job is due. Its runs never overlap on one node. */
    @Tag(4)
    record Job(String name) implements Event {}
}
