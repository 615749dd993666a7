package org.nexq.internal.kerberos;

import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/**
 * One RC4 stream. The JDK's takes a kibibyte for each stream, and a connection has two. Bouncy Castle's is no option,
 * since only the front has that library.
 */
public final class Rc4 {
    private static final int SIZE = 256;

    private final byte[] state = new byte[SIZE];
    private int i;
    private int j;

    public Rc4(byte[] key) {
        if (key.length == 0) {
            throw new IllegalArgumentException("an RC4 key must not be empty");
        }
        for (int n = 0; n < SIZE; n++) {
            state[n] = (byte) n;
        }
        for (int n = 0, other = 0; n < SIZE; n++) {
            byte held = state[n];
            other = (other + held + key[n % key.length]) & 0xFF;
            state[n] = state[other];
            state[other] = held;
        }
    }

    public Rc4(NexReader saved) {
        System.arraycopy(saved.raw(SIZE), 0, state, 0, SIZE);
        i = saved.u8();
        j = saved.u8();
    }

    public void save(NexWriter out) {
        out.raw(state).u8(i).u8(j);
    }

    /** Goes on from where another stream stands, which is far cheaper than setting its key up again. */
    public void copy(Rc4 other) {
        System.arraycopy(other.state, 0, state, 0, SIZE);
        i = other.i;
        j = other.j;
    }

    /** Encrypts or decrypts the next bytes of the stream, in place if the two ranges are the same. */
    public void apply(byte[] input, int offset, int length, byte[] output, int outputOffset) {
        byte[] s = state;
        int x = i;
        int y = j;
        for (int n = 0; n < length; n++) {
            x = (x + 1) & 0xFF;
            byte first = s[x];
            y = (y + first) & 0xFF;
            byte second = s[y];
            s[x] = second;
            s[y] = first;
            output[outputOffset + n] = (byte) (input[offset + n] ^ s[(first + second) & 0xFF]);
        }
        i = x;
        j = y;
    }
}
