package org.nexq.internal.prudp.packet;

import java.util.Arrays;

/** HMAC-MD5 under one key. Unlike the JDK's, it hashes the two padded keys only once. It allocates nothing. */
public final class Hmac {
    public static final int SIZE = 16;

    private final Md5 afterInnerPad;
    private final Md5 afterOuterPad;
    private final Md5 digest = new Md5();
    private final byte[] result = new byte[SIZE];

    public Hmac(byte[] key) {
        byte[] shortKey = key.length > Md5.BLOCK ? md5(key) : key;
        afterInnerPad = afterPad(shortKey, 0x36);
        afterOuterPad = afterPad(shortKey, 0x5C);
        digest.resume(afterInnerPad);
    }

    /** The MD5 of the parts, one after another. */
    public static byte[] md5(byte[]... parts) {
        Md5 digest = new Md5();
        for (byte[] part : parts) {
            digest.update(part, 0, part.length);
        }
        byte[] hash = new byte[SIZE];
        digest.finish(hash);
        return hash;
    }

    public Hmac update(byte[] bytes) {
        return update(bytes, 0, bytes.length);
    }

    public Hmac update(byte[] bytes, int offset, int length) {
        digest.update(bytes, offset, length);
        return this;
    }

    /** Ends the message. The array is reused for the next one. */
    public byte[] finish() {
        digest.finish(result);
        digest.resume(afterOuterPad);
        digest.update(result, 0, SIZE);
        digest.finish(result);
        digest.resume(afterInnerPad);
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

    private static Md5 afterPad(byte[] key, int pad) {
        byte[] block = Arrays.copyOf(key, Md5.BLOCK);
        for (int i = 0; i < block.length; i++) {
            block[i] ^= (byte) pad;
        }
        Md5 digest = new Md5();
        digest.update(block, 0, block.length);
        return digest;
    }
}
