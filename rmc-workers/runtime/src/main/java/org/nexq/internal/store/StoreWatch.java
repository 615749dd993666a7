package org.nexq.internal.store;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.StoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a worker's claim to the store, and probes the store every second from its first use on, so that an outage shows
 * on an idle server too. Without the claim nothing may use the store, since another server may have taken it.
 */
final class StoreWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StoreWatch.class);
    private static final long PERIOD_MS = 1000;
    private static final long RECONNECT_MS = 250;

    /**
     * A store that fails a call's write may pass the probe, so the fault is shown for this long. It exceeds SQLite's
     * wait for a lock.
     */
    private static final Duration CALL_FAULT_SHOWN = Duration.ofSeconds(6);

    private final Supplier<Database> database;
    private final OwnerTable owners;
    private final Runnable onChange;
    private final Thread thread = new Thread(this::watch, "store-watch");
    private Database.@Nullable Session session;
    private volatile boolean started;
    private volatile boolean ended;
    private volatile @Nullable String cutOff;
    private volatile @Nullable String outage;
    private volatile @Nullable CallFault callFault;

    private record CallFault(String reason, long atNs) {}

    StoreWatch(Supplier<Database> database, Owner self, Runnable onChange) {
        this.database = database;
        this.onChange = onChange;
        owners = new OwnerTable(self);
        thread.setDaemon(true);
        thread.setContextClassLoader(StoreWatch.class.getClassLoader());
    }

    /**
     * Makes the first attempt at a claim, unless it has been made.
     *
     * @throws StoreException if that attempt fails. It tells an outage from a mistake, such as a wrong password.
     */
    void start() {
        if (!started) {
            Store.withServerClassLoader(() -> {
                startOnce();
                return this;
            });
        }
    }

    /** Why the store must not be used, or null if it may. */
    @Nullable
    String cutOff() {
        return cutOff;
    }

    /** What is wrong with the store, or null. A store with a full disk is not cut off, since it can still be read. */
    @Nullable
    String outage() {
        return outage;
    }

    void callFailed(String game, SQLException e) {
        if (StoreErrors.isDiskFault(e) || StoreErrors.isLockedByAnotherProgram(e)) {
            callFault = new CallFault(
                    (game.isEmpty() ? "" : "for the game " + game + ", ") + StoreErrors.reason(e), System.nanoTime());
        }
    }

    /** Waits for SQLite's files to close, though not for a PostgreSQL that is silent. */
    @Override
    public void close() {
        ended = true;
        thread.interrupt();
        try {
            thread.join(PERIOD_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void startOnce() {
        if (started) {
            return;
        }
        try {
            check();
        } catch (StoreException e) {
            // The caller reports a mistake, and a worker does not start with one.
            if (e.isUnavailable()) {
                show(cutOff);
            }
            throw e;
        } finally {
            started = true;
            thread.start();
        }
    }

    private void watch() {
        try {
            while (!ended) {
                Thread.sleep(session == null ? RECONNECT_MS : PERIOD_MS);
                try {
                    check();
                } catch (StoreException e) {
                    if (e.getCause() instanceof OwnerTable.TakenException) {
                        // Further attempts would take the store from its owner when that one next restarts.
                        LOG.error("{}", e.getMessage());
                        show(cutOff);
                        return;
                    }
                    show(cutOff);
                }
            }
        } catch (InterruptedException e) {
            // The store is closing.
        } finally {
            closeSession();
        }
    }

    private void check() {
        try {
            show(probe());
        } catch (SQLException e) {
            throw lose(StoreErrors.reason(e), StoreErrors.of("Cannot use the store", e));
        } catch (InterruptedException e) {
            throw lose("the wait for it was interrupted", StoreErrors.interrupted(e));
        } catch (StoreException e) {
            throw lose(String.valueOf(e.getMessage()), e);
        } catch (RuntimeException e) {
            throw lose(e.toString(), new StoreException("Cannot use the store: " + e, false, e));
        }
    }

    /** Returns what is wrong with the disk, if anything. */
    private @Nullable String probe() throws SQLException, InterruptedException {
        Database.Session open = session;
        if (open == null) {
            open = database.get().session();
            session = open;
            owners.claim(database.get(), open);
            // Pooled connections from before an outage are broken, or lead to a server that is no longer the primary.
            database.get().dropConnections();
        }
        String fault = null;
        try {
            open.probe();
        } catch (SQLException e) {
            if (!StoreErrors.isDiskFault(e)) {
                throw e;
            }
            fault = StoreErrors.reason(e);
        }
        cutOff = null;
        CallFault last = callFault;
        return fault == null && last != null && System.nanoTime() - last.atNs() < CALL_FAULT_SHOWN.toNanos()
                ? last.reason()
                : fault;
    }

    private StoreException lose(String reason, StoreException failure) {
        cutOff = reason;
        closeSession();
        return failure;
    }

    private void show(@Nullable String now) {
        String before = outage;
        if (ended || Objects.equals(before, now)) {
            return;
        }
        outage = now;
        if (now == null) {
            LOG.info("The store is available again.");
        } else {
            LOG.warn("The store is unavailable: {}", now);
        }
        onChange.run();
    }

    private void closeSession() {
        Database.Session open = session;
        session = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException e) {
            LOG.debug("The store's session did not close cleanly.", e);
        }
    }
}
