package org.nexq.internal.prudp;

/**
 * What a client needs for the secure endpoint.
 *
 * @param ticket the part of the ticket that only the server can read
 */
public record Credentials(long pid, int cid, byte[] ticket, byte[] sessionKey) {}
