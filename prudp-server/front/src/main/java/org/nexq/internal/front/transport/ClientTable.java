package org.nexq.internal.front.transport;

import io.netty.util.NetUtil;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.Peer;
import org.nexq.internal.front.cluster.Revocations;
import org.nexq.internal.kerberos.ServerTicket;
import org.nexq.internal.prudp.CloseCause;
import org.nexq.internal.prudp.Connection;
import org.nexq.internal.rmc.RmcWriter;
import org.nexq.internal.router.sessions.Clients;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.ClusterEvent;
import org.nexq.internal.router.sessions.SessionState;
import org.nexq.internal.status.ConnectionList;
import org.nexq.model.Game;

/**
 * One game's PRUDP connections on this node. It sends pushes to them, closes them, and revokes their players' tickets.
 */
public final class ClientTable implements Clients {

    private final Map<Long, PrudpRequester> byId = new HashMap<>();
    private final Map<Connection, PrudpRequester> byConnection = new HashMap<>();
    private final Game game;
    private final RmcWriter writer;
    private final Revocations revocations;
    private final Cluster cluster;
    private int lastCallId;

    public ClientTable(Game game, Revocations revocations, Cluster cluster) {
        this.game = game;
        this.revocations = revocations;
        this.cluster = cluster;
        writer = new RmcWriter(game);
    }

    /** Sends the push in the encoding that this client has negotiated. */
    @Override
    public boolean push(long connection, Effect.Push push, long trackingId) {
        PrudpRequester client = byId.get(connection);
        if (client == null) {
            return false;
        }
        byte[] body = push.body(game.hasStructureHeaders(client.connection.minorVersion()));
        if (game.rmcFormat() == Game.RmcFormat.VERBOSE) {
            writer.request(push.protocolName(), push.methodName(), ++lastCallId, body, 0, body.length);
        } else {
            writer.request(push.protocol(), push.method(), ++lastCallId, body, 0, body.length);
        }
        return client.connection.send(writer.array(), 0, writer.length(), push.delivery(), trackingId);
    }

    @Override
    public int unacknowledged(long connection) {
        PrudpRequester client = byId.get(connection);
        return client == null ? 0 : client.connection.unacknowledged();
    }

    @Override
    public void kick(long connection, boolean revokesTickets) {
        PrudpRequester client = byId.get(connection);
        if (client != null) {
            if (revokesTickets && client.session.secure() && !client.peer().isGuest()) {
                revoke(client.peer().pid(), false);
            }
            client.connection.close(CloseCause.KICKED);
        }
    }

    @Override
    public void evict(long connection) {
        abort(connection, CloseCause.BUFFERS_FULL);
    }

    public void abort(long connection, CloseCause cause) {
        PrudpRequester client = byId.get(connection);
        if (client != null) {
            client.connection.abort(cause);
        }
    }

    /**
     * Revokes a player's tickets on every node. With {@code disconnects}, the other nodes close the connections too.
     */
    public void revoke(long pid, boolean disconnects) {
        Instant now = Instant.now();
        revocations.add(pid, now);
        cluster.publishRevocation(pid, now, disconnects);
    }

    /** Applies another node's revocation. That node may not have known of all the player's sessions here. */
    public void onRevoked(ClusterEvent.Revoked revoked, List<SessionState> sessions) {
        revocations.add(revoked.pid(), revoked.upTo());
        for (SessionState session : sessions) {
            PrudpRequester client = byId.get(session.id());
            if (revoked.disconnects()
                    && client != null
                    && !Objects.requireNonNull(client.connection.ticket())
                            .issued()
                            .isAfter(revoked.upTo())) {
                client.connection.close(CloseCause.KICKED);
            }
        }
    }

    /** Describes one of this node's open sessions for operators. */
    public ConnectionList.Row describe(String gameName, SessionState session) {
        PrudpRequester client = Objects.requireNonNull(byId.get(session.id()));
        Peer peer = session.peer();
        return new ConnectionList.Row(
                gameName,
                peer.connection(),
                Integer.toUnsignedLong(peer.clientId()),
                peer.pid(),
                peer.endpoint(),
                NetUtil.toSocketAddressString(peer.address()),
                System.currentTimeMillis() - session.openedAtMs(),
                client.calls,
                client.queue.size(),
                client.connection.roundTripNs());
    }

    /** Writes which session each of the core's connections has. */
    public void save(EnvelopeWriter out, List<Connection> connections) {
        out.integer(lastCallId);
        revocations.save(out);
        for (Connection connection : connections) {
            PrudpRequester client = byConnection.get(connection);
            out.number(client == null ? 0 : client.session.id()).number(client == null ? 0 : client.calls);
        }
    }

    /** A connection that waits for its session to be loaded. */
    record Loaded(Connection connection, long calls) {}

    /** Returns the connections by session id. */
    Map<Long, Loaded> load(EnvelopeReader in, List<Connection> connections) {
        lastCallId = in.integer();
        revocations.load(in);
        Map<Long, Loaded> bySession = new HashMap<>();
        connections.forEach(connection -> bySession.put(in.number(), new Loaded(connection, in.number())));
        return bySession;
    }

    /** Revokes every ticket so far on this node. */
    public void revokeAll() {
        revocations.addEverybody();
    }

    boolean isRevoked(ServerTicket ticket) {
        return revocations.covers(ticket.pid(), ticket.issued());
    }

    void add(PrudpRequester client) {
        byId.put(client.session.id(), client);
        byConnection.put(client.connection, client);
    }

    /** Null for a connection that was turned away. */
    @Nullable
    PrudpRequester find(Connection connection) {
        return byConnection.get(connection);
    }

    void remove(PrudpRequester client) {
        byId.remove(client.session.id());
        byConnection.remove(client.connection);
    }
}
