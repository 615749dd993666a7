package org.nexq.internal.engine;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Attribute;
import org.nexq.api.Caller;
import org.nexq.api.CloseReason;
import org.nexq.api.Closed;
import org.nexq.api.ConnectionsLost;
import org.nexq.api.Delivery;
import org.nexq.api.Endpoint;
import org.nexq.api.Session;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Entrance;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.model.StationUrl;

/** Shows what the front sends in the api's terms. */
public final class Views {
    private Views() {}

    public static Caller caller(Peer peer) {
        return new CallerView(peer);
    }

    static Session session(DirectoryEntry entry, Attributes attributes) {
        return new SessionView(entry, attributes);
    }

    static Session connected(Event.Connected event, Attributes attributes) {
        return session(new DirectoryEntry(event.peer(), List.of(), Map.of()), attributes);
    }

    static Closed closed(Event.Closed event, Attributes attributes) {
        return new ClosedView(session(event.entry(), attributes), reason(event.ending()));
    }

    static Delivery delivery(Event.Verdict event) {
        return new DeliveryView(event.token(), event.pid(), event.connection(), event.acknowledged());
    }

    static ConnectionsLost lost(Event.ConnectionsLost event) {
        return new LostView(event.first(), event.last());
    }

    static Endpoint endpoint(Entrance entrance) {
        return switch (entrance) {
            case AUTH -> Endpoint.AUTH;
            case SECURE -> Endpoint.SECURE;
            case HPP -> Endpoint.HPP;
        };
    }

    private static CloseReason reason(Event.Ending ending) {
        return switch (ending) {
            case DISCONNECTED -> CloseReason.DISCONNECTED;
            case TIMED_OUT -> CloseReason.TIMED_OUT;
            case KICKED -> CloseReason.KICKED;
            case REPLACED -> CloseReason.REPLACED;
            case OVER_LIMIT -> CloseReason.OVER_LIMIT;
            case PROTOCOL_ERROR -> CloseReason.PROTOCOL_ERROR;
            case SHUTDOWN -> CloseReason.SHUTDOWN;
            case NODE_LOST -> CloseReason.NODE_LOST;
        };
    }

    private record ClosedView(Session session, CloseReason reason) implements Closed {}

    private record DeliveryView(long token, long pid, long connectionId, boolean acknowledged) implements Delivery {}

    private record LostView(long firstConnectionId, long lastConnectionId) implements ConnectionsLost {}

    private static sealed class CallerView implements Caller {
        private final Peer peer;

        CallerView(Peer peer) {
            this.peer = peer;
        }

        @Override
        public long pid() {
            return peer.pid();
        }

        @Override
        public long connectionId() {
            return peer.connection();
        }

        @Override
        public long rvConnectionId() {
            return Integer.toUnsignedLong(peer.clientId());
        }

        @Override
        public InetSocketAddress address() {
            return peer.address();
        }

        @Override
        public Endpoint endpoint() {
            return Views.endpoint(peer.entrance());
        }

        @Override
        public int minorVersion() {
            return peer.minorVersion();
        }

        @Override
        public String toString() {
            return "player " + Long.toUnsignedString(pid()) + " on connection " + connectionId();
        }
    }

    private static final class SessionView extends CallerView implements Session {
        private final DirectoryEntry entry;
        private final Attributes attributes;

        SessionView(DirectoryEntry entry, Attributes attributes) {
            super(entry.peer());
            this.entry = entry;
            this.attributes = attributes;
        }

        @Override
        public List<StationUrl> stationUrls() {
            return entry.stationUrls().stream().map(StationUrl::parse).toList();
        }

        @Override
        public <T> Optional<T> get(Attribute<T> attribute) {
            return Optional.ofNullable(entry.attributes().get(attribute.name()))
                    .map(bytes -> attributes.decode(attribute, bytes));
        }
    }
}
