package org.nexq.internal.prudp.packet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** MD5 (RFC 1321) that can go on from a saved state without garbage, which the JDK's cannot. */
final class Md5 {
    static final int BLOCK = 64;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int LENGTH_OFFSET = BLOCK - Long.BYTES;
    private static final int[] SINES = IntStream.rangeClosed(1, 64)
            .map(step -> (int) (long) (Math.abs(StrictMath.sin(step)) * 0x1p32))
            .toArray();

    private final byte[] block = new byte[BLOCK];
    private int a0 = 0x67452301;
    private int b0 = 0xEFCDAB89;
    private int c0 = 0x98BADCFE;
    private int d0 = 0x10325476;
    private long total;

    /** Takes the state of one that has been given whole blocks only. */
    void resume(Md5 saved) {
        a0 = saved.a0;
        b0 = saved.b0;
        c0 = saved.c0;
        d0 = saved.d0;
        total = saved.total;
    }

    void update(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int filled = (int) total & (BLOCK - 1);
            int count = Math.min(BLOCK - filled, length - done);
            System.arraycopy(bytes, offset + done, block, filled, count);
            done += count;
            total += count;
            if (filled + count == BLOCK) {
                compress();
            }
        }
    }

    /** Writes the 16 bytes of the hash. Only {@link #resume} may follow. */
    void finish(byte[] hash) {
        int filled = (int) total & (BLOCK - 1);
        Arrays.fill(block, filled, BLOCK, (byte) 0);
        block[filled] = (byte) 0x80;
        if (filled >= LENGTH_OFFSET) {
            compress();
            Arrays.fill(block, (byte) 0);
        }
        WORD.set(block, LENGTH_OFFSET, (int) (total << 3));
        WORD.set(block, LENGTH_OFFSET + 4, (int) (total >>> 29));
        compress();
        WORD.set(hash, 0, a0);
        WORD.set(hash, 4, b0);
        WORD.set(hash, 8, c0);
        WORD.set(hash, 12, d0);
    }

    /** Each step waits for the one before, so it adds the term that depends on that one last. */
    private void compress() {
        int a = a0;
        int b = b0;
        int c = c0;
        int d = d0;
        for (int i = 0; i < 16; i += 4) {
            a = b + Integer.rotateLeft(a + input(i, i) + (d ^ (b & (c ^ d))), 7);
            d = a + Integer.rotateLeft(d + input(i + 1, i + 1) + (c ^ (a & (b ^ c))), 12);
            c = d + Integer.rotateLeft(c + input(i + 2, i + 2) + (b ^ (d & (a ^ b))), 17);
            b = c + Integer.rotateLeft(b + input(i + 3, i + 3) + (a ^ (c & (d ^ a))), 22);
        }
        for (int i = 16; i < 32; i += 4) {
            a = b + Integer.rotateLeft(a + input(i, 5 * i + 1) + (c & ~d) + (b & d), 5);
            d = a + Integer.rotateLeft(d + input(i + 1, 5 * i + 6) + (b & ~c) + (a & c), 9);
            c = d + Integer.rotateLeft(c + input(i + 2, 5 * i + 11) + (a & ~b) + (d & b), 14);
            b = c + Integer.rotateLeft(b + input(i + 3, 5 * i) + (d & ~a) + (c & a), 20);
        }
        for (int i = 32; i < 48; i += 4) {
            a = b + Integer.rotateLeft(a + input(i, 3 * i + 5) + (d ^ c ^ b), 4);
            d = a + Integer.rotateLeft(d + input(i + 1, 3 * i + 8) + (c ^ b ^ a), 11);
            c = d + Integer.rotateLeft(c + input(i + 2, 3 * i + 11) + (b ^ a ^ d), 16);
            b = c + Integer.rotateLeft(b + input(i + 3, 3 * i + 14) + (a ^ d ^ c), 23);
        }
        for (int i = 48; i < 64; i += 4) {
            a = b + Integer.rotateLeft(a + input(i, 7 * i) + (c ^ (b | ~d)), 6);
            d = a + Integer.rotateLeft(d + input(i + 1, 7 * i + 7) + (b ^ (a | ~c)), 10);
            c = d + Integer.rotateLeft(c + input(i + 2, 7 * i + 14) + (a ^ (d | ~b)), 15);
            b = c + Integer.rotateLeft(b + input(i + 3, 7 * i + 21) + (d ^ (c | ~a)), 21);
        }
        a0 += a;
        b0 += b;
        c0 += c;
        d0 += d;
    }

    private int input(int step, int word) {
        return SINES[step] + (int) WORD.get(block, (word & 15) * Integer.BYTES);
    }
}
