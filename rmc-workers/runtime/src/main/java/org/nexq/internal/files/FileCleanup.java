package org.nexq.internal.files;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.nexq.api.store.FileStore;
import org.nexq.api.store.Sql;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.Transaction;

/** Deletes the bytes that no row keeps. Each step may be repeated, so it may be killed, or run twice at once. */
public record FileCleanup(Store store, FileBackend backend, Clock clock) {
    public static final Duration PERIOD = Duration.ofSeconds(10);

    private static final Duration TIME_PER_RUN = Duration.ofSeconds(3);
    private static final int BATCH_ROWS = 50;

    private record Due(String name, FileTable.State state, String key, Instant formUntil, Instant due) {}

    public void run() throws IOException {
        long endNs = System.nanoTime() + TIME_PER_RUN.toNanos();
        Instant now = clock.instant();
        for (List<Due> batch = due(now); !batch.isEmpty() && System.nanoTime() - endNs < 0; batch = due(now)) {
            if (batch.stream().anyMatch(row -> row.state == FileTable.State.UPLOADING)) {
                // This commits first, so that nobody can keep a file whose bytes are going.
                write(sql -> sql.update(
                        "UPDATE nexq_files SET state = 'DELETED' WHERE state = 'UPLOADING' AND due <= ?", now));
                continue;
            }
            List<Due> done = new ArrayList<>();
            for (int i = 0; i < batch.size() && System.nanoTime() - endNs < 0; i++) {
                deleteBytes(batch.get(i));
                done.add(batch.get(i));
            }
            write(sql -> done.forEach(row -> settle(sql, row, now)));
        }
    }

    private List<Due> due(Instant now) {
        try (Transaction transaction = store.transaction()) {
            return transaction.readOnly().query("""
                    SELECT name, state, coalesce(file_key, ''), form_until, due FROM nexq_files
                    WHERE due <= ? AND NOT EXISTS (SELECT 1 FROM nexq_file_holds WHERE held_until > ?) ORDER BY due LIMIT ?
                    """, now, now, BATCH_ROWS).list(Due.class);
        }
    }

    private void deleteBytes(Due row) throws IOException {
        for (String key : backend.list(row.name)) {
            if (!key.equals(row.key)) {
                backend.delete(key);
            }
        }
    }

    /**
     * Reschedules a row whose upload form may still be used: first to the form's expiry, then to {@code form_until}.
     * Any other row is finished. A row that has changed since it was read is left alone.
     */
    private static void settle(Sql sql, Due row, Instant now) {
        String unchanged = " WHERE name = ? AND state = ? AND due = ?";
        if (row.formUntil.isAfter(now)) {
            Instant formExpiry = row.formUntil.minus(FileStore.TIME_TO_KEEP).plus(GameFiles.FORM_VALIDITY);
            sql.update(
                    "UPDATE nexq_files SET due = ?" + unchanged,
                    formExpiry.isAfter(now) ? formExpiry : row.formUntil,
                    row.name,
                    row.state,
                    row.due);
        } else {
            String end =
                    row.state == FileTable.State.KEPT ? "UPDATE nexq_files SET due = NULL" : "DELETE FROM nexq_files";
            sql.update(end + unchanged, row.name, row.state, row.due);
        }
    }

    private void write(Consumer<Sql> work) {
        try (Transaction transaction = store.transaction()) {
            work.accept(transaction);
            transaction.commit();
        }
    }
}
