package org.nexq.api.store;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * The game's files, which players send and fetch over HTTP: in the state directory, or in an S3 bucket. An upload is
 * {@linkplain #prepareUpload prepared}, sent by the player, {@linkplain #receive received} and {@linkplain #keep kept}.
 * A file that is not kept within {@link #TIME_TO_KEEP} is deleted. Backups hold the kept ones.
 *
 * <p>Preparing, keeping and deleting are part of the handler's transaction, so a key that is stored in the same
 * transaction as its {@link #keep} always has its whole file. While the files cannot be reached, a method that needs them
 * throws a {@link StoreException} that {@linkplain StoreException#isUnavailable says so}.
 */
public interface FileStore {
    /** The most bytes that a file may have. */
    int MAX_SIZE = 64 << 20;

    /** For how long a new file waits to be kept. */
    Duration TIME_TO_KEEP = Duration.ofHours(3);

    /**
     * A multipart POST that a player may make within 15 minutes: the form's fields, then the file in a part named
     * {@code file}.
     *
     * @param name stands for the upload in {@link #receive} and {@link #delete}
     */
    record Upload(String name, String url, Map<String, String> form) {}

    /** Lets the caller upload a file of exactly this size. */
    Upload prepareUpload(int size);

    /**
     * Returns the key of an upload's file, if that has arrived whole. No later use of the form changes it. Call this
     * before the transaction's first write, since it may be slow.
     */
    Optional<String> receive(String name, int size);

    /**
     * Stores a file from the server's side, and returns its key. Call this before the transaction's first write, or a
     * rollback leaves the file behind.
     */
    String write(byte[] contents);

    /** Keeps a file that was received or written, until it is deleted. */
    void keep(String key);

    /** Gives a kept file new contents, at once and whole. A rollback does not undo it. */
    void overwrite(String key, byte[] contents);

    /** Deletes a file by its key, or cancels an upload by its name. The bytes go about a minute after the commit. */
    void delete(String keyOrName);

    /** Returns a URL from which anybody can fetch a file for that long, at most 7 days. */
    String downloadUrl(String key, Duration validity);

    /** Returns the DER certificate that clients must trust for these URLs, or no bytes if none is known. */
    byte[] rootCertificate();
}
