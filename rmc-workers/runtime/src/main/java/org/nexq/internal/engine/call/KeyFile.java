package org.nexq.internal.engine.call;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keys that have been derived from passwords, in a file that a server's workers share and that outlasts them. It is
 * a hash table of fixed size, in which a new key may take an old one's place.
 *
 * <p>An entry is the key XORed with a pad, followed by a check value. The bucket, the pad and the check all come from
 * an HMAC of the pid and the password under the server's secret. So an entry names no player, but with the secret it lets a
 * password be guessed quickly. A changed password finds nothing, and a half-written entry fails its check.
 */
final class KeyFile {
    private static final Logger LOG = LoggerFactory.getLogger(KeyFile.class);
    private static final int KEY_BYTES = 16;
    private static final int ENTRY_BYTES = 2 * KEY_BYTES;
    private static final int ENTRIES_PER_BUCKET = 8;

    /** A million entries in 32 MiB, of which only the pages that are written take any disk. */
    private static final int BUCKETS = 1 << 17;

    private final StateDirectory state;
    private final Supplier<byte[]> serverSecret;
    private byte @Nullable [] secret;

    KeyFile(StateDirectory state, Supplier<byte[]> serverSecret) {
        this.state = state;
        this.serverSecret = serverSecret;
    }

    byte @Nullable [] find(long pid, String password) {
        byte[] hash = hash(pid, password);
        byte[] bucket = new byte[ENTRIES_PER_BUCKET * ENTRY_BYTES];
        // Unlike a channel, this kind of file survives a handler's interrupt.
        try (RandomAccessFile table =
                new RandomAccessFile(state.root().resolve("keys/derived").toFile(), "r")) {
            table.seek(placeOf(hash));
            table.read(bucket);
        } catch (IOException notYetWritten) {
            return null;
        }
        for (int at = 0; at < bucket.length; at += ENTRY_BYTES) {
            if (!isEmpty(bucket, at) && matches(bucket, at, hash)) {
                return padded(Arrays.copyOfRange(bucket, at, at + KEY_BYTES), hash);
            }
        }
        return null;
    }

    void add(long pid, String password, byte[] key) {
        byte[] hash = hash(pid, password);
        byte[] hidden = padded(key.clone(), hash);
        byte[] bucket = new byte[ENTRIES_PER_BUCKET * ENTRY_BYTES];
        try (RandomAccessFile table = new RandomAccessFile(
                state.subdirectory("keys").resolve("derived").toFile(), "rw")) {
            table.seek(placeOf(hash));
            table.read(bucket);
            table.seek(placeOf(hash) + (long) ENTRY_BYTES * entryToTake(bucket));
            table.write(ByteBuffer.allocate(ENTRY_BYTES)
                    .put(hidden)
                    .put(Keys.hmacMd5(hash, hidden, 0, KEY_BYTES))
                    .array());
        } catch (IOException | Failure e) {
            LOG.debug("A key will have to be derived again: {}", e.toString());
        }
    }

    private static boolean isEmpty(byte[] bucket, int at) {
        return ByteBuffer.wrap(bucket).getLong(at) == 0;
    }

    private static boolean matches(byte[] bucket, int at, byte[] hash) {
        byte[] check = Keys.hmacMd5(hash, bucket, at, KEY_BYTES);
        return Arrays.equals(check, 0, KEY_BYTES, bucket, at + KEY_BYTES, at + ENTRY_BYTES);
    }

    private static int entryToTake(byte[] bucket) {
        return IntStream.range(0, ENTRIES_PER_BUCKET)
                .filter(entry -> isEmpty(bucket, entry * ENTRY_BYTES))
                .findFirst()
                .orElseGet(() -> ThreadLocalRandom.current().nextInt(ENTRIES_PER_BUCKET));
    }

    private static long placeOf(byte[] hash) {
        return (long) Math.floorMod(ByteBuffer.wrap(hash).getInt(), BUCKETS) * ENTRIES_PER_BUCKET * ENTRY_BYTES;
    }

    private static byte[] padded(byte[] key, byte[] hash) {
        for (int i = 0; i < KEY_BYTES; i++) {
            key[i] ^= hash[KEY_BYTES + i];
        }
        return key;
    }

    private synchronized byte[] hash(long pid, String password) {
        if (secret == null) {
            secret = serverSecret.get();
        }
        return Keys.hmacSha256(
                secret, ("nexq derived key 1 of " + pid + ":" + password).getBytes(StandardCharsets.UTF_8));
    }
}
