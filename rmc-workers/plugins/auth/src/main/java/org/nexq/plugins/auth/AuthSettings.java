package org.nexq.plugins.auth;

/**
 * @param guest whether the guest account, whose password is public, may log in
 * @param plainLogin whether Login stays on beside a token validator, as the Friends server needs
 * @param pretendoKey the account server's AES key in hex, or empty for no Pretendo validator
 * @param buildName what login replies call this server
 */
record AuthSettings(boolean guest, boolean plainLogin, String pretendoKey, String buildName) {
    static final AuthSettings DEFAULTS = new AuthSettings(false, false, "", "NexQ");

    AuthSettings {
        if (!pretendoKey.matches("|(\\p{XDigit}{16}){2,4}")) {
            throw new IllegalArgumentException("pretendo-key must be an AES key of 32, 48 or 64 hex digits");
        }
    }
}
