package org.nexq.api;

/** The server at which a call arrives. */
public enum Endpoint {
    /** The authentication server. Anybody can connect, so the caller's pid is 0. */
    AUTH,
    /** The secure server. The caller has shown a valid ticket. */
    SECURE,
    /** RMC over HTTP. The request's password signature has been verified, and there is no connection. */
    HPP
}
