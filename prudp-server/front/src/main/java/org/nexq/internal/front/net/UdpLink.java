package org.nexq.internal.front.net;

import org.nexq.internal.prudp.Address;
import org.nexq.internal.prudp.Engine;
import org.nexq.internal.prudp.Link;

/** Joins one UDP port to the protocol core. The port decides the role, whichever virtual port a game has chosen. */
final class UdpLink implements Link, UdpSocket.Receiver {
    private final UdpSocket socket;
    private final Role role;
    private final Engine engine;

    UdpLink(UdpSocket socket, Role role, Engine engine) {
        this.socket = socket;
        this.role = role;
        this.engine = engine;
    }

    @Override
    public void onDatagram(Address from, byte[] bytes, int length, long nowNs) {
        engine.receive(this, from, bytes, 0, length, nowNs);
    }

    @Override
    public void send(Address to, byte[] bytes, int offset, int length) {
        socket.send(to, bytes, offset, length);
    }

    @Override
    public Role role(int virtualPort) {
        return role;
    }
}
