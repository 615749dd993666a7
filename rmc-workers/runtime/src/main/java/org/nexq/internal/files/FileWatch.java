package org.nexq.internal.files;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.nexq.api.Dependency;
import org.nexq.api.store.StoreException;
import org.nexq.internal.process.Threads;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.Transaction;

/** Tells operators when a game's files are out of reach, or are not the ones that its store knows. */
public final class FileWatch implements AutoCloseable {
    private static final int PERIOD_SECONDS = 30;

    private final Store store;
    private final FileBackend backend;
    private final Dependency dependency;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("file-watch"));

    public FileWatch(Store store, FileBackend backend, Dependency dependency) {
        this.store = store;
        this.backend = backend;
        this.dependency = dependency;
        timer.scheduleWithFixedDelay(this::probe, 0, PERIOD_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        Threads.finish(timer, Duration.ofSeconds(1));
    }

    private void probe() {
        try {
            Optional<String> kept = anyKeptKey();
            List<String> found = backend.list(kept.map(FileTable::nameOf).orElseGet(FileTable::newName));
            if (kept.isEmpty() || found.contains(kept.get())) {
                dependency.available();
            } else {
                dependency.unavailable(
                        backend + " lacks the file " + kept.get() + "; to move files, back them up and restore them");
            }
        } catch (IOException e) {
            dependency.unavailable(backend + ": " + e.getMessage());
        } catch (StoreException e) {
            // The store has a watch of its own.
        }
    }

    private Optional<String> anyKeptKey() {
        try (Transaction transaction = store.transaction()) {
            return transaction
                    .readOnly()
                    .query("SELECT file_key FROM nexq_files WHERE state = 'KEPT' LIMIT 1")
                    .first(String.class);
        }
    }
}
