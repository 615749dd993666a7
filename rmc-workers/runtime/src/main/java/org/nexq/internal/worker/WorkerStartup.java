package org.nexq.internal.worker;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Threads;
import org.nexq.internal.store.Store;
import org.slf4j.Logger;

/**
 * The steps of one game's start in a worker that may need the store: migrations and start hooks. If the store is
 * unavailable, the worker serves what needs none, and a thread completes each step once the store is back.
 */
final class WorkerStartup implements AutoCloseable {
    private static final long POLL_MS = 50;
    private static final long RETRY_MS = 5000;

    private final Logger log;
    private final GameConfig game;
    private final PluginHost host;
    private final Store store;
    private final Runnable onChange;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile @Nullable String hookFailure;
    private volatile boolean closed;

    /** Calls {@code onChange}, from any thread, when {@link #outage} may have changed. */
    WorkerStartup(LoadedGame loaded, Runnable onChange) {
        game = loaded.config();
        log = game.logger(WorkerStartup.class.getName());
        host = loaded.host();
        store = loaded.store();
        this.onChange = onChange;
    }

    /** Runs the migrations, now or later. {@code candidate} is true while a reload can still keep the old workers. */
    void migrate(boolean candidate) {
        attempt("migrations", inGame(host::migrate), candidate, true, store::holdBack);
    }

    /** As {@link #migrate}, for the start hooks. */
    void startPlugins(boolean candidate) {
        attempt("start hooks", inGame(host::start), candidate, false, failure -> hookFailure = failure);
    }

    /** Why calls that need the store fail, or null. */
    @Nullable
    String outage() {
        String outage = store.outage();
        return outage != null ? outage : hookFailure;
    }

    /**
     * Adds to a failure the migrations that any worker has run since {@code sinceNs}, because they stay in the store.
     */
    static Failure withMigrationsSince(List<WorkerStartup> games, long sinceNs, Failure failure) {
        List<String> ran = new ArrayList<>();
        for (WorkerStartup each : games) {
            try {
                if (!each.host.migrations().isEmpty() && each.store.isReachable()) {
                    each.store
                            .recentMigrations(each.host.migrations(), sinceNs)
                            .forEach(step -> ran.add(each.game.isNamed() ? step + " in " + each.game.name() : step));
                }
            } catch (StoreException e) {
                failure.addSuppressed(e);
            }
        }
        String note = " These have run and stay in the store, so do not edit them: " + String.join(", ", ran) + ".";
        return ran.isEmpty() ? failure : new Failure(failure.exitCode(), failure.sentence() + note, failure);
    }

    private Runnable inGame(Runnable step) {
        return () -> Logging.about(game, () -> {
            step.run();
            return game;
        });
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(Thread::interrupt);
    }

    private void attempt(
            String what, Runnable step, boolean candidate, boolean migrating, Consumer<@Nullable String> problem) {
        try {
            step.run();
        } catch (Failure e) {
            // If the store is reachable, the reload should fail, so that the old workers go on serving.
            if (!Store.isOutage(e) || (candidate && store.isReachable())) {
                throw e;
            }
            log.warn("Serving what needs no store. The {} follow when it is back.", what);
            problem.accept("the " + what + " have yet to run");
            onChange.run();
            threads.add(Threads.startDaemon("boot", () -> retry(what, step, migrating, problem)));
        }
    }

    /** A step that turns out to be at fault does not end the worker, which still serves logins. */
    private void retry(String what, Runnable step, boolean migrating, Consumer<@Nullable String> problem) {
        try {
            while (!closed) {
                boolean due = store.isReachable() && (migrating || !store.isHeldBack());
                if (due && succeeds(step, problem)) {
                    log.info("The {} are complete.", what);
                    return;
                }
                Thread.sleep(due ? RETRY_MS : POLL_MS);
            }
        } catch (InterruptedException e) {
            // The worker is leaving.
        }
    }

    private boolean succeeds(Runnable step, Consumer<@Nullable String> problem) {
        try {
            step.run();
            problem.accept(null);
            return true;
        } catch (Failure e) {
            if (!Store.isOutage(e)) {
                log.error("{}", e.sentence());
            }
            problem.accept(e.sentence());
            return false;
        } finally {
            onChange.run();
        }
    }
}
