package org.nexq.internal.prudp;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.Rc4;
import org.nexq.internal.prudp.packet.Hmac;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** The RC4 states of one NEX connection: a stream each way for each substream, and a key for each unreliable packet. */
final class Ciphers {
    private static final byte[] DEFAULT_KEY = "CD&ML".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] FIRST_SALT = HexFormat.of().parseHex("18d8233437e4e3fe");
    private static final byte[] SECOND_SALT = HexFormat.of().parseHex("233e600123cdab80");

    private final byte[] sessionKey;
    private @Nullable Rc4[] streams = new Rc4[2];
    private byte @Nullable [] unreliableBase;

    Ciphers(byte[] sessionKey) {
        this.sessionKey = sessionKey;
    }

    static Rc4 withDefaultKey() {
        return new Rc4(DEFAULT_KEY);
    }

    Rc4 reliable(int substream, boolean outgoing) {
        int index = 2 * substream + (outgoing ? 1 : 0);
        if (index >= streams.length) {
            streams = Arrays.copyOf(streams, 2 * substream + 2);
        }
        Rc4 stream = streams[index];
        if (stream == null) {
            stream = sessionKey.length == 0 ? withDefaultKey() : new Rc4(keyOf(substream));
            streams[index] = stream;
        }
        return stream;
    }

    Rc4 unreliable(int sequence, int sessionId) {
        if (unreliableBase == null) {
            unreliableBase = new byte[2 * Hmac.SIZE];
            if (sessionKey.length > 0) {
                System.arraycopy(Hmac.md5(sessionKey, FIRST_SALT), 0, unreliableBase, 0, Hmac.SIZE);
                System.arraycopy(Hmac.md5(sessionKey, SECOND_SALT), 0, unreliableBase, Hmac.SIZE, Hmac.SIZE);
            }
        }
        byte[] key = unreliableBase.clone();
        key[0] += (byte) sequence;
        key[1] += (byte) (sequence >> 8);
        key[key.length - 1] += (byte) sessionId;
        return new Rc4(key);
    }

    /** Each substream adds the same amounts to the first half of the previous one's key. */
    private byte[] keyOf(int substream) {
        byte[] key = sessionKey.clone();
        int half = key.length / 2;
        for (int i = 0; i < half; i++) {
            key[i] += (byte) (substream * (half + 1 - i));
        }
        return key;
    }

    void save(NexWriter out) {
        out.s32(streams.length);
        for (Rc4 stream : streams) {
            out.bool(stream != null);
            if (stream != null) {
                stream.save(out);
            }
        }
    }

    void load(NexReader in) {
        streams = new Rc4[in.s32()];
        for (int i = 0; i < streams.length; i++) {
            streams[i] = in.bool() ? new Rc4(in) : null;
        }
    }
}
