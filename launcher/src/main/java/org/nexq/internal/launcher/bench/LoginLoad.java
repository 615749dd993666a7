package org.nexq.internal.launcher.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.nexq.client.Connector;
import org.nexq.internal.client.UserKeys;
import org.nexq.internal.config.AccountsFile;
import org.nexq.model.Game;

/**
 * Whole logins, the accounts in turn: connect, Login, disconnect, connect to the secure endpoint with the ticket, and
 * disconnect again.
 */
final class LoginLoad implements Load {
    private record Outcome(long tookNs, @Nullable String problem) {}

    private final Game game;
    private final Connector connector;
    private final List<AccountsFile.Entry> accounts;
    private final int atOnce;
    private final long total;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BlockingQueue<Outcome> outcomes = new LinkedBlockingQueue<>();
    private final Tally tally = new Tally();
    private long started;
    private int inFlight;

    /** With {@code once}, each account logs in one time, so that the server has seen none of them before. */
    LoginLoad(Game game, Connector connector, List<AccountsFile.Entry> accounts, int atOnce, boolean once) {
        this.game = game;
        this.connector = connector;
        this.accounts = accounts;
        this.atOnce = atOnce;
        total = once ? accounts.size() : Long.MAX_VALUE;
    }

    /** A client's key costs as much as the server's, which must not count against the server. */
    @Override
    public void connect() {
        accounts.parallelStream().forEach(account -> UserKeys.of(game, account.pid(), account.password()));
    }

    @Override
    public void idleUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            LockSupport.parkNanos(Generator.SECOND_NS / 50);
        }
    }

    @Override
    public boolean run(Duration time) {
        long endNs = System.nanoTime() + time.toNanos();
        do {
            for (; inFlight < atOnce && started < total; inFlight++) {
                AccountsFile.Entry account = accounts.get((int) (started++ % accounts.size()));
                threads.execute(() -> outcomes.add(logIn(account)));
            }
        } while (inFlight > 0 && collect(endNs - System.nanoTime()));
        return inFlight > 0;
    }

    @Override
    public void finish() {
        while (inFlight > 0 && collect(Long.MAX_VALUE)) {
            // Each login has a timeout of its own.
        }
    }

    @Override
    public Tally tally() {
        return tally;
    }

    @Override
    public void startMeasuring() {
        tally.latencyNs.reset();
    }

    @Override
    public long resends() {
        return 0;
    }

    @Override
    public long packetsLost() {
        return 0;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Outcome logIn(AccountsFile.Entry account) {
        long startNs = System.nanoTime();
        try {
            connector.login(account.name(), account.password()).close();
            return new Outcome(System.nanoTime() - startNs, null);
        } catch (RuntimeException e) {
            return new Outcome(0, String.valueOf(e.getMessage()));
        }
    }

    /** Takes one outcome, if one comes in time. */
    private boolean collect(long timeoutNs) {
        Outcome outcome;
        try {
            outcome = timeoutNs > 0 ? outcomes.poll(timeoutNs, TimeUnit.NANOSECONDS) : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
        if (outcome == null) {
            return false;
        }
        inFlight--;
        if (outcome.problem() == null) {
            tally.succeeded(outcome.tookNs());
        } else {
            tally.failed(outcome.problem(), 1);
        }
        return true;
    }
}
