package org.nexq.internal.kerberos;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Applies MD5 to several 16-byte values again and again. One value's rounds are serial, but here each step is a loop
 * over all values, which the compiler turns into vector instructions. It does so only while those loops stay small.
 */
final class Md5Batch {
    private static final int[] INITIAL = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    private static final int[] SHIFTS = {7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
    private static final int[] SINES = IntStream.rangeClosed(1, 64)
            .map(step -> (int) (long) (Math.abs(StrictMath.sin(step)) * 0x1p32))
            .toArray();

    private Md5Batch() {}

    /** Replaces each value with its digest, so many times. */
    static void iterate(List<byte[]> values, int rounds) {
        int count = values.size();
        int[][] block = new int[16][count];
        int[][] state = new int[4][count];
        // The padding of a message of 128 bits.
        Arrays.fill(block[4], 0x80);
        Arrays.fill(block[14], 128);
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < 4; word++) {
                block[word][i] = words(values.get(i)).get(word);
            }
        }
        for (int round = 0; round < rounds; round++) {
            digest(block, state);
        }
        for (int i = 0; i < count; i++) {
            for (int word = 0; word < 4; word++) {
                words(values.get(i)).put(word, block[word][i]);
            }
        }
    }

    private static IntBuffer words(byte[] value) {
        return ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    }

    /** RFC 1321, section 3.4. The digest takes the place of the message. */
    private static void digest(int[][] block, int[][] state) {
        for (int word = 0; word < 4; word++) {
            Arrays.fill(state[word], INITIAL[word]);
        }
        for (int step = 0; step < 64; step++) {
            int[] a = state[-step & 3];
            int[] b = state[(1 - step) & 3];
            int[] c = state[(2 - step) & 3];
            int[] d = state[(3 - step) & 3];
            int shift = SHIFTS[step / 16 * 4 + step % 4];
            switch (step / 16) {
                case 0 -> stepF(a, b, c, d, block[step], SINES[step], shift);
                case 1 -> stepG(a, b, c, d, block[(5 * step + 1) & 15], SINES[step], shift);
                case 2 -> stepH(a, b, c, d, block[(3 * step + 5) & 15], SINES[step], shift);
                default -> stepI(a, b, c, d, block[(7 * step) & 15], SINES[step], shift);
            }
        }
        for (int word = 0; word < 4; word++) {
            add(state[word], INITIAL[word], block[word]);
        }
    }

    private static void stepF(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int shift) {
        for (int i = 0; i < a.length; i++) {
            int sum = a[i] + (d[i] ^ (b[i] & (c[i] ^ d[i]))) + word[i] + sine;
            a[i] = b[i] + ((sum << shift) | (sum >>> (32 - shift)));
        }
    }

    private static void stepG(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int shift) {
        for (int i = 0; i < a.length; i++) {
            int sum = a[i] + (c[i] ^ (d[i] & (b[i] ^ c[i]))) + word[i] + sine;
            a[i] = b[i] + ((sum << shift) | (sum >>> (32 - shift)));
        }
    }

    private static void stepH(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int shift) {
        for (int i = 0; i < a.length; i++) {
            int sum = a[i] + (b[i] ^ c[i] ^ d[i]) + word[i] + sine;
            a[i] = b[i] + ((sum << shift) | (sum >>> (32 - shift)));
        }
    }

    private static void stepI(int[] a, int[] b, int[] c, int[] d, int[] word, int sine, int shift) {
        for (int i = 0; i < a.length; i++) {
            int sum = a[i] + (c[i] ^ (b[i] | ~d[i])) + word[i] + sine;
            a[i] = b[i] + ((sum << shift) | (sum >>> (32 - shift)));
        }
    }

    private static void add(int[] words, int constant, int[] sums) {
        for (int i = 0; i < words.length; i++) {
            sums[i] = words[i] + constant;
        }
    }
}
