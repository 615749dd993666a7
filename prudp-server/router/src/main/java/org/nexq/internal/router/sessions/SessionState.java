package org.nexq.internal.router.sessions;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Endpoint;
import org.nexq.internal.envelope.DirectoryEntry;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Peer;

/** A connection in the directory: one of this front's, or the copy of another node's. */
public final class SessionState {
    private static final int ITEM_OVERHEAD_BYTES = 64;

    private final Peer peer;
    private final long openedAtMs;
    private final boolean local;
    private final long ticketUse;
    private List<String> stationUrls = List.of();
    private Map<String, byte[]> attributes = Map.of();

    /** Most sessions subscribe to nothing, so the set is made on demand. */
    @Nullable
    Set<String> topics;

    /** The same player's other sessions, by age. */
    @Nullable
    SessionState older;

    @Nullable
    SessionState newer;

    boolean ended;
    boolean tokenDue;

    /** {@code ticketUse} identifies a secure CONNECT on every node. */
    public SessionState(Peer peer, long openedAtMs, boolean local, long ticketUse) {
        this.peer = peer;
        this.openedAtMs = openedAtMs;
        this.local = local;
        this.ticketUse = ticketUse;
    }

    public Peer peer() {
        return peer;
    }

    public long id() {
        return peer.connection();
    }

    public long openedAtMs() {
        return openedAtMs;
    }

    public long ticketUse() {
        return ticketUse;
    }

    public boolean local() {
        return local;
    }

    public boolean secure() {
        return peer.endpoint() == Endpoint.SECURE;
    }

    /** Whether it is a secure connection whose player has yet to show a token. */
    public boolean tokenDue() {
        return tokenDue;
    }

    /** Whether it makes its player online, or did until it ended. */
    public boolean admitted() {
        return secure() && !tokenDue;
    }

    /** Whether it has closed, and stays only for the calls that it left waiting. */
    public boolean ended() {
        return ended;
    }

    public DirectoryEntry entry() {
        return new DirectoryEntry(peer, stationUrls, attributes);
    }

    /** What its entry counts against {@code limits.session-bytes}. */
    public long bytes() {
        return bytes(stationUrls, attributes);
    }

    public void copy(DirectoryEntry entry) {
        stationUrls = entry.stationUrls();
        attributes = entry.attributes();
    }

    /** Makes a change unless the entry would grow past the limit, and says whether it did. */
    public boolean setStationUrls(List<String> urls, int maxBytes) {
        return replace(List.copyOf(urls), attributes, maxBytes);
    }

    public boolean setAttribute(String key, byte @Nullable [] value, int maxBytes) {
        Map<String, byte[]> changed = new HashMap<>(attributes);
        if (value == null) {
            changed.remove(key);
        } else {
            changed.put(key.intern(), value);
        }
        return replace(stationUrls, Map.copyOf(changed), maxBytes);
    }

    void save(EnvelopeWriter out) {
        out.value(entry())
                .number(openedAtMs)
                .flag(local)
                .number(ticketUse)
                .flag(ended)
                .flag(tokenDue);
    }

    static SessionState load(EnvelopeReader in) {
        DirectoryEntry entry = in.value(DirectoryEntry.class);
        SessionState session = new SessionState(entry.peer(), in.number(), in.flag(), in.number());
        session.stationUrls = List.copyOf(entry.stationUrls());
        session.attributes = Map.copyOf(entry.attributes());
        session.ended = in.flag();
        session.tokenDue = in.flag();
        return session;
    }

    private boolean replace(List<String> newUrls, Map<String, byte[]> newAttributes, int maxBytes) {
        if (bytes(newUrls, newAttributes) > maxBytes) {
            return false;
        }
        stationUrls = newUrls;
        attributes = newAttributes;
        return true;
    }

    private static long bytes(List<String> urls, Map<String, byte[]> attributes) {
        long bytes = 0;
        for (String url : urls) {
            bytes += ITEM_OVERHEAD_BYTES + url.length();
        }
        for (Map.Entry<String, byte[]> attribute : attributes.entrySet()) {
            bytes += ITEM_OVERHEAD_BYTES + attribute.getKey().length() + attribute.getValue().length;
        }
        return bytes;
    }
}
