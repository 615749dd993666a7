package org.nexq.internal.kerberos;

import java.security.MessageDigest;
import java.util.Arrays;
import org.nexq.model.Game;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;

/** Kerberos encryption: RC4, followed by an HMAC-MD5 of the result. */
final class Seal {
    static final int MAC_SIZE = 16;

    private Seal() {}

    static byte[] encrypt(byte[] key, NexWriter plain) {
        byte[] sealed = rc4(key, plain.array(), plain.size(), plain.size() + MAC_SIZE);
        System.arraycopy(Keys.hmacMd5(key, sealed, 0, plain.size()), 0, sealed, plain.size(), MAC_SIZE);
        return sealed;
    }

    static NexReader decrypt(Game game, byte[] key, byte[] sealed) throws TicketException {
        int size = sealed.length - MAC_SIZE;
        if (size < 0) {
            throw new TicketException(TicketException.Reason.MALFORMED);
        }
        if (!MessageDigest.isEqual(
                Keys.hmacMd5(key, sealed, 0, size), Arrays.copyOfRange(sealed, size, sealed.length))) {
            throw new TicketException(TicketException.Reason.WRONG_KEY);
        }
        return new NexReader(rc4(key, sealed, size, size), game.encoding());
    }

    private static byte[] rc4(byte[] key, byte[] input, int length, int outputSize) {
        byte[] output = new byte[outputSize];
        new Rc4(key).apply(input, 0, length, output, 0);
        return output;
    }
}
