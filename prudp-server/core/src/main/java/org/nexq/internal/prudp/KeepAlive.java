package org.nexq.internal.prudp;

import org.nexq.internal.prudp.packet.Packet;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Pings a peer that has fallen silent, and knows when to give up on it. */
final class KeepAlive {
    /** How many pings are sent before the close. With 20% loss, all of them are lost once in ten million times. */
    private static final int PINGS = 10;
    /** First pings fall on a grid of 34 ms, so that many idle connections share each wake-up. */
    private static final long GRID_MASK = (1L << 25) - 1;

    private final PrudpEngine engine;
    private final SessionParameters session;
    private long lastHeardNs;
    private long nextPingNs;
    private char lastPingId;

    KeepAlive(PrudpEngine engine, SessionParameters session, long nowNs) {
        this.engine = engine;
        this.session = session;
        onHeard(nowNs);
    }

    void onHeard(long nowNs) {
        lastHeardNs = nowNs;
        nextPingNs = (nowNs + engine.pingAfterNs) | GRID_MASK;
    }

    /** Pings if it is time to, and returns when to come back. Some clients would stall on a reliable ping. */
    long ping(long nowNs) {
        if (nowNs >= nextPingNs) {
            engine.transmitter.begin(Packet.PING, Packet.NEED_ACK).sequence = ++lastPingId;
            engine.transmitter.send(session);
            nextPingNs = nowNs + (engine.closeAfterNs - engine.pingAfterNs) / PINGS;
        }
        return Math.min(nextPingNs, expiryNs());
    }

    long expiryNs() {
        return lastHeardNs + engine.closeAfterNs;
    }

    void save(NexWriter out) {
        out.u64(lastHeardNs).u64(nextPingNs).u16(lastPingId);
    }

    void load(NexReader in) {
        lastHeardNs = in.u64();
        nextPingNs = in.u64();
        lastPingId = (char) in.u16();
    }
}
