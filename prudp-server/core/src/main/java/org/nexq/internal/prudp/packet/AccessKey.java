package org.nexq.internal.prudp.packet;

import java.nio.charset.StandardCharsets;

/** The two things that signatures and checksums take from a game's access key. */
record AccessKey(byte[] md5, int sum) {
    static AccessKey of(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int sum = 0;
        for (byte b : bytes) {
            sum += b & 0xFF;
        }
        return new AccessKey(Hmac.md5(bytes), sum);
    }
}
