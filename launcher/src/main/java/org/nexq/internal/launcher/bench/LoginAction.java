package org.nexq.internal.launcher.bench;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.nexq.client.Connector;
import org.nexq.internal.client.UserKeys;
import org.nexq.internal.config.AccountsFile;
import org.nexq.model.Game;

/**
 * Whole logins, the accounts in turn: connect, Login, disconnect, connect to the secure endpoint with the ticket, and
 * disconnect again.
 */
final class LoginAction implements PlayerAction {
    private final Game game;
    private final Connector connector;
    private final List<AccountsFile.Entry> accounts;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private int next;

    LoginAction(Game game, Connector connector, List<AccountsFile.Entry> accounts) {
        this.game = game;
        this.connector = connector;
        this.accounts = accounts;
    }

    /** Derives the clients' keys before the run. That costs as much as on the server, and must not be measured. */
    @Override
    public void prepare() {
        accounts.parallelStream().forEach(account -> UserKeys.of(game, account.pid(), account.password()));
    }

    @Override
    public CompletableFuture<?> attempt(int player) {
        AccountsFile.Entry account = accounts.get(next);
        next = (next + 1) % accounts.size();
        return CompletableFuture.runAsync(
                () -> connector.login(account.name(), account.password()).close(), threads);
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
