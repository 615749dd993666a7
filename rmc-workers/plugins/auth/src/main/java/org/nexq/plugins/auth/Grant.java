package org.nexq.plugins.auth;

import org.nexq.model.ResultCode;

/**
 * The outcome of a login or of a request for a ticket.
 *
 * @param sourceKey the key to the ticket in hex, or empty if the player's password is
 */
record Grant(ResultCode result, long pid, byte[] ticket, String sourceKey) {
    static Grant refusal(ResultCode reason) {
        return new Grant(reason, 0, new byte[0], "");
    }
}
