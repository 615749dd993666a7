package org.nexq.internal.files;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.nexq.api.store.FileStore;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.S3Config;
import org.nexq.internal.process.StateDirectory;

/** Where one game's files are. The key of a file begins with the name of its upload. */
public sealed interface FileBackend extends AutoCloseable permits EmbeddedFiles, S3Files {
    /** It opens nothing yet. {@code game} is a stored name. */
    static FileBackend of(Config config, String game, StateDirectory directory) {
        return of(config, game, directory, S3Files.CALL_TIMEOUT);
    }

    /** For a command, which keeps no player waiting and so gives a slow server more time. */
    static FileBackend forCommand(Config config, String game, StateDirectory directory) {
        return of(config, game, directory, S3Files.COMMAND_TIMEOUT);
    }

    private static FileBackend of(Config config, String game, StateDirectory directory, Duration timeout) {
        S3Config s3 = config.store().s3();
        return s3 == null ? new EmbeddedFiles(config, game, directory) : new S3Files(s3, game + "/", timeout);
    }

    FileStore.Upload signUpload(String name, int size, long pid, Duration validity) throws IOException;

    String signDownload(String key, long pid, Duration validity) throws IOException;

    /** If an upload has arrived with that size, returns a key for it whose bytes its form can no longer change. */
    Optional<String> receive(String name, int size) throws IOException;

    /** The file appears whole or not at all. */
    void put(String key, byte[] contents) throws IOException;

    Optional<byte[]> get(String key) throws IOException;

    /** Returns the keys of all that an upload has left. */
    List<String> list(String name) throws IOException;

    void delete(String key) throws IOException;

    @Override
    void close();
}
