package org.nexq.internal.prudp.packet;

import org.bouncycastle.crypto.digests.MD5Digest;
import org.bouncycastle.crypto.macs.HMac;
import org.bouncycastle.crypto.params.KeyParameter;

/** HMAC-MD5 under one key. Unlike the JDK's, Bouncy Castle's keeps the two padded key states and allocates nothing. */
public final class Hmac {
    public static final int SIZE = 16;

    private final HMac mac = new HMac(new MD5Digest());
    private final byte[] result = new byte[SIZE];

    public Hmac(byte[] key) {
        mac.init(new KeyParameter(key));
    }

    /** The MD5 of the parts, one after another. */
    public static byte[] md5(byte[]... parts) {
        MD5Digest digest = new MD5Digest();
        for (byte[] part : parts) {
            digest.update(part, 0, part.length);
        }
        byte[] hash = new byte[SIZE];
        digest.doFinal(hash, 0);
        return hash;
    }

    public Hmac update(byte[] bytes) {
        return update(bytes, 0, bytes.length);
    }

    public Hmac update(byte[] bytes, int offset, int length) {
        mac.update(bytes, offset, length);
        return this;
    }

    /** Ends the message. The array is reused for the next one. */
    public byte[] finish() {
        mac.doFinal(result, 0);
        return result;
    }

    /** Compares the first {@code length} bytes of a signature, in time that does not depend on where they differ. */
    static boolean matches(byte[] signature, byte[] received, int offset, int length) {
        int difference = 0;
        for (int i = 0; i < length; i++) {
            difference |= signature[i] ^ received[offset + i];
        }
        return difference == 0;
    }
}
