package org.nexq.internal.store;

import java.time.Duration;
import org.nexq.internal.envelope.CommitId;

/**
 * The table {@code nexq_outbox}. A transaction writes its reply and effects there before it commits, so that another
 * worker can hand them to the front if this one dies first. Each slot of a worker has one row, which its next
 * transaction overwrites.
 */
public final class Outbox {
    /** Twice the time for which a front asks about a commit. */
    private static final Duration KEPT = Duration.ofHours(2);

    private static final byte[] NOTHING = {};

    private final Store store;
    private volatile boolean exists;

    public Outbox(Store store) {
        this.store = store;
    }

    public void write(Transaction transaction, CommitId id, byte[] result) {
        prepare(transaction);
        transaction.update("""
                INSERT INTO nexq_outbox VALUES (?, ?, ?, ?, ?) ON CONFLICT (worker, slot)
                DO UPDATE SET sequence = excluded.sequence, written_ms = excluded.written_ms, result = excluded.result
                """, id.worker(), id.slot(), id.sequence(), System.currentTimeMillis(), result);
    }

    /** Commits a transaction that has {@linkplain #write written} its result. */
    public void commit(Transaction transaction) {
        transaction.commit();
        exists = true;
    }

    /** Returns the result of a transaction, or no bytes if it did not commit and never will. */
    public byte[] read(CommitId id) {
        record Stored(long sequence, byte[] result) {}
        try (Transaction transaction = store.transaction()) {
            prepare(transaction);
            // Unlike a SELECT, this waits for a commit that the database is still working on.
            Stored stored = transaction
                    .query("""
                            INSERT INTO nexq_outbox VALUES (?, ?, 0, ?, ?) ON CONFLICT (worker, slot)
                            DO UPDATE SET written_ms = excluded.written_ms RETURNING sequence, result
                            """, id.worker(), id.slot(), System.currentTimeMillis(), NOTHING)
                    .one(Stored.class);
            if (stored.sequence() != id.sequence()) {
                return NOTHING;
            }
            // The worker may have died before its commit reached the disk. This commit syncs both.
            commit(transaction);
            return stored.result();
        }
    }

    /** Deletes the rows of a worker whose every result the front has. */
    public void clear(long worker) {
        if (exists) {
            try (Transaction transaction = store.transaction()) {
                transaction.update("DELETE FROM nexq_outbox WHERE worker = ?", worker);
                transaction.commit();
            }
        }
    }

    /** A worker's first transaction makes the table, and deletes what workers that died have left in it. */
    private void prepare(Transaction transaction) {
        if (!exists) {
            transaction.lock("nexq_outbox");
            transaction.update("""
                    CREATE TABLE IF NOT EXISTS nexq_outbox (
                        worker BIGINT NOT NULL, slot INTEGER NOT NULL, sequence BIGINT NOT NULL,
                        written_ms BIGINT NOT NULL, result BYTEA NOT NULL, PRIMARY KEY (worker, slot))
                    """);
            transaction.update(
                    "DELETE FROM nexq_outbox WHERE written_ms < ?", System.currentTimeMillis() - KEPT.toMillis());
        }
    }
}
