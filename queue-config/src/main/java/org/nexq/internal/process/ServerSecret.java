package org.nexq.internal.process;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;

/** The file whose bytes key every ticket. */
final class ServerSecret {
    private static final int MIN_BYTES = 32;
    private static final int MAX_BYTES = 1 << 20;

    private ServerSecret() {}

    static byte[] read(Path file) {
        byte[] secret;
        try (var in = Files.newInputStream(file)) {
            secret = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw Failure.usage("Cannot read the server secret " + file, e);
        }
        if (secret.length < MIN_BYTES) {
            throw Failure.usage("The server secret %s has %d bytes, but needs at least %d."
                    .formatted(file, secret.length, MIN_BYTES));
        }
        if (secret.length > MAX_BYTES) {
            throw Failure.usage("The server secret " + file + " is larger than 1 MiB.");
        }
        return secret;
    }

    static byte[] readOrCreate(Path file) {
        if (Files.notExists(file)) {
            try {
                create(file);
            } catch (IOException e) {
                throw Failure.runtime("Cannot write the server secret " + file, e);
            }
        }
        return read(file);
    }

    /** Processes start together. A hard link shows the file whole or not at all, and only the first one succeeds. */
    private static void create(Path file) throws IOException {
        byte[] secret = new byte[MIN_BYTES];
        new SecureRandom().nextBytes(secret);
        Path draft = Files.createTempFile(file.getParent(), "secret", ".tmp"); // mode 0600
        try {
            Files.write(draft, secret, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            // Another process won, and its secret is as good.
        } finally {
            Files.delete(draft);
        }
    }
}
