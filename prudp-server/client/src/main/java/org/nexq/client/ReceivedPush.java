package org.nexq.client;

import org.nexq.internal.rmc.RmcMessage;

/** A call that the server made to the client, such as a notification. */
public final class ReceivedPush {
    private final int protocolId;
    private final int methodId;
    private final String protocolName;
    private final String methodName;
    private final byte[] body;

    ReceivedPush(RmcMessage message) {
        protocolId = message.protocol();
        methodId = message.method();
        protocolName = message.protocolName();
        methodName = message.methodName();
        body = message.body();
    }

    /** Returns the protocol's id, or 0 in a game with verbose RMC. */
    public int protocolId() {
        return protocolId;
    }

    /** Returns the method's id, or 0 in a game with verbose RMC. */
    public int methodId() {
        return methodId;
    }

    /** Returns the protocol's name in a game with verbose RMC, and otherwise an empty string. */
    public String protocolName() {
        return protocolName;
    }

    /** Returns the method's name in a game with verbose RMC, and otherwise an empty string. */
    public String methodName() {
        return methodName;
    }

    /** Returns the encoded parameters, in a new array. */
    public byte[] body() {
        return body.clone();
    }
}
