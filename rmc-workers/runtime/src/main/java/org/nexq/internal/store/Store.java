package org.nexq.internal.store;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;

/** A worker's store. It loads no driver and opens nothing until a plugin uses it. Safe for any thread. */
public final class Store implements AutoCloseable {
    private static final String SQLITE = "jdbc:sqlite:";
    private static final String POSTGRESQL = "jdbc:postgresql:";
    private static final List<Migration> JOBS =
            List.of(Migration.of(1, "CREATE TABLE nexq_jobs (name TEXT PRIMARY KEY, claimed_ms BIGINT NOT NULL)"));

    private final String url;
    private final int connections;
    private final Duration timeout;
    private volatile @Nullable Database database;
    private volatile boolean jobsMigrated;
    private boolean closed;

    /**
     * @param url {@code store.url}, or null for SQLite in {@code defaultFile}
     * @param timeout the longest that a statement, or a wait for a connection, is of use to a call
     */
    public Store(@Nullable String url, Path defaultFile, int connections, Duration timeout) {
        this.url = url != null ? url : SQLITE + defaultFile.toAbsolutePath().toUri();
        this.connections = connections;
        this.timeout = timeout;
        if (!this.url.startsWith(SQLITE) && !this.url.startsWith(POSTGRESQL)) {
            throw Errors.misuse("store.url must start with " + POSTGRESQL + " or " + SQLITE);
        }
    }

    public SqlDialect dialect() {
        return url.startsWith(SQLITE) ? SqlDialect.SQLITE : SqlDialect.POSTGRESQL;
    }

    /** Returns a transaction that costs nothing until it is used. */
    public Transaction transaction() {
        return new Transaction(this);
    }

    /** Runs those of a plugin's steps that this database has not seen. */
    public void migrate(String plugin, List<Migration> steps) {
        if (!steps.isEmpty()) {
            asTheServer(() -> {
                new Migrator(plugin, steps, dialect()).migrate(database());
                return plugin;
            });
        }
    }

    /**
     * Returns true to one caller, on any node, in each period. Periods are counted from the epoch on the database's
     * clock, so the nodes' own clocks need not agree.
     */
    public boolean claim(String job, Duration period) {
        if (!jobsMigrated) {
            migrate("nexq.jobs", JOBS);
            jobsMigrated = true;
        }
        String nowMs = dialect() == SqlDialect.SQLITE
                ? "CAST(unixepoch('subsec') * 1000 AS BIGINT)"
                : "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";
        long periodMs = Math.max(1, period.toMillis());
        try (Transaction transaction = transaction()) {
            int changed = transaction.update("""
                    INSERT INTO nexq_jobs VALUES (?, %s)
                    ON CONFLICT (name) DO UPDATE SET claimed_ms = excluded.claimed_ms
                    WHERE nexq_jobs.claimed_ms / ? < excluded.claimed_ms / ?
                    """.formatted(nowMs), job, periodMs, periodMs);
            transaction.commit();
            return changed == 1;
        }
    }

    Database database() {
        Database open = database;
        return open != null ? open : asTheServer(this::open);
    }

    /**
     * A handler's thread has its plugin's context class loader, in which the store's libraries would look for their
     * parts.
     */
    private static <T> T asTheServer(Supplier<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(Store.class.getClassLoader());
        try {
            return work.get();
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private synchronized Database open() {
        if (closed) {
            throw new StoreException("The store is closed.", true, null);
        }
        Database open = database;
        if (open == null) {
            try {
                open = dialect() == SqlDialect.SQLITE
                        ? Sqlite.open(url, connections, timeout)
                        : Postgres.open(url, connections, timeout);
            } catch (SQLException e) {
                throw Errors.of("Cannot open the store", e);
            } catch (InterruptedException e) {
                throw Errors.interrupted(e);
            }
            database = open;
        }
        return open;
    }

    @Override
    public synchronized void close() {
        closed = true;
        Database open = database;
        database = null;
        if (open != null) {
            open.close();
        }
    }
}
