package org.nexq.internal.launcher.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.nexq.api.Endpoint;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.client.NexClientException;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.launcher.inspect.call.Arguments;
import org.nexq.internal.launcher.options.Destination;
import org.nexq.internal.process.Failure;
import org.nexq.model.Encoding;

/** Calls to one method of a plugin, by players who log in with the accounts in turn. A reply must decode. */
final class MethodAction implements PlayerAction {
    /** More refused logins in a row than this point to the server or the config, not to single accounts. */
    private static final int MAX_REFUSALS = 5;

    private final Connector connector;
    private final List<AccountsFile.Entry> accounts;
    private final int players;
    private final MethodSignature method;
    private final Arguments arguments;
    private int nextAccount;
    private final List<NexClient> clients = new ArrayList<>();

    MethodAction(
            Connector connector,
            List<AccountsFile.Entry> accounts,
            int players,
            MethodSignature method,
            Arguments arguments) {
        this.connector = connector;
        this.accounts = accounts;
        this.players = players;
        this.method = method;
        this.arguments = arguments;
    }

    static boolean needLogin(MethodSignature method) {
        return method.endpoints().contains(Endpoint.SECURE);
    }

    @Override
    public void prepare() {
        try {
            while (clients.size() < players) {
                clients.add(needLogin(method) ? logInNext() : connector.connect());
            }
        } catch (NexClientException e) {
            throw Failure.runtime(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public CompletableFuture<?> attempt(int player) {
        NexClient client = clients.get(player);
        Encoding encoding = client.encoding(method.protocol());
        return client.callAsync(method.protocol(), method.method(), arguments.encode(encoding))
                .thenAccept(results -> {
                    if (!method.returnsVoid()) {
                        method.result().decode(results, encoding);
                    }
                });
    }

    @Override
    public void close() {
        clients.forEach(NexClient::close);
    }

    /** Passes over accounts that are refused, such as banned ones, unless several in a row are. */
    private NexClient logInNext() {
        for (int tried = 1; ; tried++) {
            AccountsFile.Entry account = accounts.get(nextAccount++ % accounts.size());
            try {
                return Destination.logIn(connector, account.name(), account.password());
            } catch (Failure refused) {
                if (tried >= Math.min(accounts.size(), MAX_REFUSALS)) {
                    throw refused;
                }
            }
        }
    }
}
