package org.nexq.internal.engine.call;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.nexq.api.Attribute;
import org.nexq.api.Caller;
import org.nexq.api.CloseReason;
import org.nexq.api.Closed;
import org.nexq.api.Endpoint;
import org.nexq.api.Session;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.Peer;
import org.nexq.model.StationUrl;

/** Shows what the front sends in the api's terms. */
public final class ApiViews {
    private ApiViews() {}

    public static Caller caller(Peer peer) {
        return new CallerView(peer);
    }

    /** Takes a caller that this class has made. */
    public static Peer peerOf(Caller caller) {
        return ((CallerView) caller).peer;
    }

    static Session session(DirectoryEntry entry, AttributeCodec attributes) {
        return new SessionView(entry, attributes);
    }

    public static Session connected(Event.Connected event, AttributeCodec attributes) {
        return session(new DirectoryEntry(event.peer(), List.of(), Map.of()), attributes);
    }

    public static Closed closed(Event.Closed event, AttributeCodec attributes) {
        return new ClosedView(session(event.entry(), attributes), event.reason());
    }

    private record ClosedView(Session session, CloseReason reason) implements Closed {}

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
            return peer.endpoint();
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
        private final AttributeCodec attributes;

        SessionView(DirectoryEntry entry, AttributeCodec attributes) {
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
