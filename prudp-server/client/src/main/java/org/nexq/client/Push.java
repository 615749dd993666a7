package org.nexq.client;

/**
 * A call that the server made to the client, such as a notification.
 *
 * @param protocol the protocol's id, or 0 in a game with verbose RMC
 * @param method the method's id, or 0 in a game with verbose RMC
 * @param body the encoded parameters
 */
public record Push(int protocol, int method, byte[] body) {}
