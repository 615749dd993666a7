package org.nexq.internal.backup;

import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.nexq.api.store.StoreException;
import org.nexq.internal.process.Threads;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.Transaction;

/** Keeps the clean-up from deleting files that a backup's snapshot still has. It lapses if the backup is killed. */
final class FileHold implements AutoCloseable {
    private static final Duration LIFETIME = Duration.ofMinutes(2);
    private static final int RENEWAL_SECONDS = 20;

    private final Store store;
    private final String holder = UUID.randomUUID().toString();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.daemons("file-hold"));

    FileHold(Store store) {
        this.store = store;
        holdFor(LIFETIME);
        timer.scheduleWithFixedDelay(() -> tryHoldFor(LIFETIME), RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void close() {
        Threads.finish(timer, LIFETIME);
        tryHoldFor(Duration.ZERO);
    }

    private void tryHoldFor(Duration time) {
        try {
            holdFor(time);
        } catch (StoreException e) {
            // If the hold lapses and a file is deleted, the backup reports that file as missing.
        }
    }

    private void holdFor(Duration time) {
        Instant now = Instant.now();
        try (Transaction transaction = store.transaction()) {
            transaction.update("DELETE FROM nexq_file_holds WHERE holder = ? OR held_until < ?", holder, now);
            if (!time.isZero()) {
                transaction.update("INSERT INTO nexq_file_holds VALUES (?, ?)", holder, now.plus(time));
            }
            transaction.commit();
        }
    }
}
