package org.nexq.internal.files;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Context;
import org.nexq.api.Dependency;
import org.nexq.api.SetupException;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.Config;
import org.nexq.internal.engine.call.HandlerScope;
import org.nexq.internal.engine.call.WorkerEnvironment;
import org.nexq.internal.process.Failure;
import org.nexq.internal.store.Transaction;

/** The {@link FileStore} of one game's plugins. */
public final class GameFiles implements FileStore, AutoCloseable {
    static final Duration FORM_VALIDITY = Duration.ofMinutes(15);
    private static final Duration MAX_VALIDITY = Duration.ofDays(7);

    private final WorkerEnvironment environment;
    private final Context context;
    private @Nullable FileBackend backend;
    private volatile byte @Nullable [] rootCertificate;

    private interface Access<T> {
        T on(FileBackend backend) throws IOException;
    }

    /** @throws SetupException if the config gives files no place */
    public GameFiles(WorkerEnvironment environment, Context context) {
        this.environment = environment;
        this.context = context;
        Config config = environment.config();
        if (config.store().s3() == null
                && config.objectPort(environment.gameConfig()).isEmpty()) {
            throw new SetupException(
                    config.cluster() != null
                            ? "It keeps files, which the nodes of a cluster can share only in S3; set store.s3.url."
                            : "It keeps files; set listen.object-port, or store.s3.url.");
        } else if (environment.gameConfig().listen().objectCa() != null) {
            rootCertificate();
        }
    }

    @Override
    public Upload prepareUpload(int size) {
        requireFits(size);
        String name = FileTable.newName();
        FileTable.add(context.sql(), name, true, now());
        return access(files -> files.signUpload(name, size, HandlerScope.currentPid(), FORM_VALIDITY));
    }

    @Override
    public Optional<String> receive(String name, int size) {
        releaseIfReading();
        return access(files -> files.receive(FileTable.nameOf(name), size));
    }

    @Override
    public String write(byte[] contents) {
        requireFits(contents.length);
        String name = FileTable.newName();
        if (releaseIfReading()) {
            try (Transaction own = environment.store().transaction()) {
                FileTable.add(own, name, false, now());
                own.commit();
            }
        } else {
            FileTable.add(context.sql(), name, false, now());
        }
        overwrite(name, contents);
        return name;
    }

    @Override
    public void keep(String key) {
        FileTable.keep(context.sql(), key, now());
    }

    @Override
    public void overwrite(String key, byte[] contents) {
        requireFits(contents.length);
        FileTable.nameOf(key);
        releaseIfReading();
        access(files -> {
            files.put(key, contents);
            return key;
        });
    }

    @Override
    public void delete(String keyOrName) {
        FileTable.delete(context.sql(), keyOrName, now());
    }

    @Override
    public String downloadUrl(String key, Duration validity) {
        FileTable.nameOf(key);
        if (validity.toSeconds() < 1 || validity.compareTo(MAX_VALIDITY) > 0) {
            throw new IllegalArgumentException("A URL is valid for 1 second to 7 days, not " + validity + ".");
        }
        return access(files -> files.signDownload(key, HandlerScope.currentPid(), validity));
    }

    @Override
    public byte[] rootCertificate() {
        byte[] known = rootCertificate;
        if (known == null) {
            known = RootCertificate.of(environment.config(), environment.gameConfig(), environment.directory());
            rootCertificate = known;
        }
        return known.clone();
    }

    public void cleanUp() {
        access(files -> {
            new FileCleanup(environment.store(), files, environment.clock()).run();
            return files;
        });
    }

    public FileWatch watch(Dependency dependency) {
        return new FileWatch(environment.store(), backend(), dependency);
    }

    @Override
    public synchronized void close() {
        if (backend != null) {
            backend.close();
            backend = null;
        }
    }

    /** A handler that has only read gives its connection back, so that slow files keep nobody from the store. */
    private boolean releaseIfReading() {
        Transaction transaction = (Transaction) context.sql();
        if (transaction.isWriting()) {
            return false;
        }
        transaction.restart();
        return true;
    }

    private <T> T access(Access<T> access) {
        FileBackend files = backend();
        try {
            return access.on(files);
        } catch (IOException e) {
            throw new StoreException(
                    Failure.runtime("Cannot use the files in " + files, e).sentence(), true, e);
        }
    }

    private synchronized FileBackend backend() {
        if (backend == null) {
            backend = FileBackend.of(
                    environment.config(), environment.gameConfig().storedName(), environment.directory());
        }
        return backend;
    }

    private Instant now() {
        return environment.clock().instant();
    }

    private static void requireFits(int size) {
        if (size < 0 || size > MAX_SIZE) {
            throw new IllegalArgumentException("A file has up to 64 MiB, not " + size + " bytes.");
        }
    }
}
