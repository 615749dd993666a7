package org.nexq.internal.prudp;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.ConnectRequest;
import org.nexq.internal.kerberos.TicketException;
import org.nexq.internal.prudp.packet.Packet;

/** Decides whether a correctly signed CONNECT gets a connection. A refusal is counted and never answered. */
final class ConnectAdmission {
    private static final int MIN_REMEMBERED_CONNECTS = 1 << 16;

    private final PrudpEngine server;
    private final byte[] serverKey;
    private final LongSupplier epochSeconds;
    final ReplayGuard replays;

    ConnectAdmission(PrudpEngine server, byte[] serverKey, LongSupplier epochSeconds) {
        this.server = server;
        this.serverKey = serverKey.clone();
        this.epochSeconds = epochSeconds;
        replays = new ReplayGuard(Math.max(MIN_REMEMBERED_CONNECTS, server.limits.connections()));
    }

    static long useOf(ConnectRequest request) {
        return request.fingerprint().getMostSignificantBits();
    }

    /**
     * Returns the limit that a new connection would break, if any. Replacing one breaks none.
     *
     * @param forgeable whether its CONNECT proves neither an address nor a login. A flood of those must leave room for
     *     others, so they get in only while the table is less than half full.
     */
    @Nullable
    Drop checkLimits(Address address, @Nullable Connection replaced, boolean forgeable) {
        Limits limits = server.limits;
        if (replaced != null && !replaced.isOver()) {
            return null;
        }
        if (server.table.live() * (forgeable ? 2L : 1L) >= server.table.shared.of(limits.connections())) {
            return Drop.CONNECTION_LIMIT;
        }
        boolean exempt = limits.exemptLoopback() && address.isLoopback();
        return !exempt && server.table.countFrom(address) >= limits.connectionsPerAddress() ? Drop.ADDRESS_LIMIT : null;
    }

    /** Opens the payload of a secure CONNECT, and uses it up. Returns null if it is refused. */
    @Nullable
    ConnectRequest checkTicket(PeerRoute route, byte[] payload) {
        long now = epochSeconds.getAsLong();
        try {
            ConnectRequest request = ConnectRequest.verify(server.game, serverKey, payload, 0, payload.length, now);
            if (server.listener.isRevoked(request.ticket())) {
                server.reject(Drop.REVOKED_TICKET, route, Packet.NONE);
                return null;
            }
            long use = useOf(request);
            if (!server.listener.acceptedElsewhere(use)
                    && replays.firstUse(use, request.pid(), request.expiresEpochSecond(), now)) {
                return request;
            }
            server.reject(Drop.REPLAYED_CONNECT, route, Packet.NONE);
        } catch (TicketException e) {
            server.reject(
                    switch (e.reason()) {
                        case EXPIRED, FROM_THE_FUTURE -> Drop.EXPIRED_TICKET;
                        case MALFORMED, WRONG_KEY, WRONG_PID -> Drop.BAD_TICKET;
                    },
                    route,
                    Packet.NONE);
        }
        return null;
    }
}
