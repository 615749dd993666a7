package org.nexq.api;

/** Why a connection ended. */
public enum CloseReason {
    /** The client said goodbye, or closed its WebSocket. */
    DISCONNECTED,
    /** The client fell silent. */
    TIMED_OUT,
    /** A plugin or an operator ended it. */
    KICKED,
    /** The client connected anew from the same address and port. */
    REPLACED,
    /** The client went over a limit, for instance by reading too slowly. */
    OVER_LIMIT,
    /** The client broke the protocol. */
    PROTOCOL_ERROR,
    /** The server is stopping. */
    SHUTDOWN,
    /** The cluster lost the node that held it. */
    NODE_LOST
}
