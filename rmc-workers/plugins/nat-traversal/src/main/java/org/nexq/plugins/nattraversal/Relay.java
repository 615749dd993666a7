package org.nexq.plugins.nattraversal;

/** The plugin's settings: the relay server that games are told of. NexQ itself relays nothing. */
record Relay(int relayMode, String relayAddress, int relayPort, int relayAddressType, long gameServerId) {
    static final Relay NONE = new Relay(0, "", 0, 0, 0);

    Relay {
        if (relayPort >>> 16 != 0) {
            throw new IllegalArgumentException("relay-port must be from 0 to 65535");
        }
        if (gameServerId >>> 32 != 0) {
            throw new IllegalArgumentException("game-server-id must be from 0 to 4294967295");
        }
    }
}
