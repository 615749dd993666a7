package org.nexq.internal.kerberos;

import java.nio.charset.StandardCharsets;
import java.security.DigestException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.nexq.model.Game;
import org.nexq.model.NexWriter;

/** Makes the 16-byte keys that tickets are sealed with. */
public final class Keys {
    private static final int SIZE = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Keys() {}

    /** Takes milliseconds where the derivation is iterated: cache the result, and keep it off event loops. */
    public static byte[] derive(Game game, long pid, String password) {
        if (game.keyDerivation() != Game.KeyDerivation.SALTED) {
            return iterated(password, roundsOf(pid));
        }
        return salted(
                iterated(password, 1), new NexWriter(game.encoding()).u64(pid).toByteArray());
    }

    static int roundsOf(long pid) {
        return 65_000 + (int) (pid & 1023);
    }

    static byte[] iterated(String password, int rounds) {
        byte[] key = md5().digest(password.getBytes(StandardCharsets.UTF_8));
        iterate(key, rounds - 1);
        return key;
    }

    /** Replaces the key with its digest, so many times. */
    static void iterate(byte[] key, int rounds) {
        MessageDigest md5 = md5();
        try {
            for (int round = 0; round < rounds; round++) {
                md5.update(key);
                md5.digest(key, 0, SIZE);
            }
        } catch (DigestException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The key of one game's secure server. Every process and node that has the secret arrives at the same one. */
    public static byte[] serverKey(byte[] serverSecret, String game) {
        byte[] purpose = ("nexq kerberos server key 1" + (game.isEmpty() ? "" : " of " + game))
                .getBytes(StandardCharsets.US_ASCII);
        return Arrays.copyOf(hmacSha256(serverSecret, purpose), SIZE);
    }

    public static byte[] hmacSha256(byte[] key, byte[] data) {
        return hmac("HmacSHA256", key, data, 0, data.length);
    }

    /** The signature of sealed data and of HPP requests. */
    public static byte[] hmacMd5(byte[] key, byte[] data, int offset, int length) {
        return hmac("HmacMD5", key, data, offset, length);
    }

    static byte[] random(int size) {
        byte[] key = new byte[size];
        RANDOM.nextBytes(key);
        return key;
    }

    /** Also makes the key of one version 1 ticket. */
    static byte[] salted(byte[] key, byte[] salt) {
        MessageDigest md5 = md5();
        md5.update(key);
        return md5.digest(salt);
    }

    private static byte[] hmac(String algorithm, byte[] key, byte[] data, int offset, int length) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            // HMAC pads its key with zeros, and the JDK refuses an empty one.
            mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, algorithm));
            mac.update(data, offset, length);
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static MessageDigest md5() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
