package org.nexq.internal.store;

import java.time.Duration;
import java.util.List;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;

/** The table {@code nexq_jobs}, by which the nodes of a cluster decide which of them runs a job. */
final class JobTable {
    private static final List<Migration> STEPS =
            List.of(Migration.of(1, "CREATE TABLE nexq_jobs (name TEXT PRIMARY KEY, claimed_ms BIGINT NOT NULL)"));

    private final Store store;
    private volatile boolean migrated;

    JobTable(Store store) {
        this.store = store;
    }

    /**
     * Returns true once in each period, to one caller among all nodes. Periods are counted from the epoch on the
     * database's clock, so the nodes' own clocks need not agree.
     */
    boolean claim(String job, Duration period) {
        if (!migrated) {
            store.migrate("nexq.jobs", STEPS);
            migrated = true;
        }
        String nowMs = store.dialect() == SqlDialect.SQLITE
                ? "CAST(unixepoch('subsec') * 1000 AS BIGINT)"
                : "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";
        long periodMs = Math.max(1, period.toMillis());
        try (Transaction transaction = store.transaction()) {
            int changed = transaction.update("""
                    INSERT INTO nexq_jobs VALUES (?, %s)
                    ON CONFLICT (name) DO UPDATE SET claimed_ms = excluded.claimed_ms
                    WHERE nexq_jobs.claimed_ms / ? < excluded.claimed_ms / ?
                    """.formatted(nowMs), job, periodMs, periodMs);
            transaction.commit();
            return changed == 1;
        }
    }
}
