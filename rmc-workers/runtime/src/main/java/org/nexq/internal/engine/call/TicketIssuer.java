package org.nexq.internal.engine.call;

import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.Tickets;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.kerberos.ClientTicket;
import org.nexq.internal.kerberos.KeyDeriver;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.kerberos.ServerTicket;
import org.nexq.internal.process.Threads;
import org.nexq.model.Dialect;
import org.nexq.model.Game;
import org.nexq.model.NexException;
import org.nexq.model.Preset;
import org.nexq.model.ResultCode;
import org.nexq.model.StationUrl;

/** Issues tickets and checks HPP's password signatures, so that plugins never see the server's key. */
final class TicketIssuer implements Tickets {
    private static final int MAX_CACHED_KEYS = 50_000;
    private static final int SECURE_STREAM_TYPE = 10;
    private static final int QUAZAL_STREAM_TYPE = 3;
    private static final int PUBLIC_ADDRESS = 2;

    /** The games of a worker share it, as they share the core that the front grants. */
    private static final KeyDeriver DERIVER =
            new KeyDeriver(Executors.newSingleThreadExecutor(Threads.daemons("derive-keys")));

    private final PluginServices services;
    private final Game game;
    /** In order of use. The password is part of the key, so that a changed one takes effect at once. */
    private final Map<Credentials, byte[]> userKeys = new LinkedHashMap<>(16, 0.75f, true);

    private final KeyFile keyFile;
    private byte @Nullable [] serverKey;

    private record Credentials(long pid, String password) {}

    TicketIssuer(PluginServices services) {
        this.services = services;
        game = services.environment().game();
        keyFile = new KeyFile(
                services.environment().directory(), services.environment().serverSecret());
    }

    @Override
    public long secureServerPid() {
        return game.serverPid();
    }

    @Override
    public StationUrl secureServerUrl() {
        QueryAnswer.Address address = services.ask(new FrontQuery.SecureServer(), QueryAnswer.Address.class);
        return StationUrl.of("prudps", address.host(), address.port())
                .with("CID", 1)
                .with("PID", game.serverPid())
                .with("sid", game.dialect().version() == Dialect.Version.LITE ? 2 : 1)
                .with("stream", game.preset() == Preset.QUAZAL ? QUAZAL_STREAM_TYPE : SECURE_STREAM_TYPE)
                .with("type", PUBLIC_ADDRESS);
    }

    @Override
    public byte[] issue(Account account) {
        return issue(account.pid(), () -> keyOf(account), false);
    }

    @Override
    public byte[] issueWithTokenDue(Account account) {
        return issue(account.pid(), () -> keyOf(account), true);
    }

    @Override
    public byte[] issue(long pid, byte[] sourceKey) {
        if (sourceKey.length == 0) {
            throw new IllegalArgumentException("A source key must not be empty.");
        }
        return issue(pid, () -> sourceKey, false);
    }

    /** The part of a ticket that the secure server reads, for a login that makes the rest itself. */
    byte[] sealForServer(long pid, byte[] sessionKey) {
        Instant now = services.environment().clock().instant();
        services.admit(pid, null);
        return new ServerTicket(now, pid, sessionKey, false).seal(game, serverKey());
    }

    /** Takes the ticket's time before any wait, so that a ban or a change of password during the wait revokes it. */
    private byte[] issue(long pid, Supplier<byte[]> key, boolean tokenDue) {
        Instant now = services.environment().clock().instant();
        services.admit(pid, null);
        return ClientTicket.issue(game, serverKey(), pid, now, tokenDue).seal(game, key.get());
    }

    /** Whether an HPP request was signed with the password of the player that it claims to come from. */
    boolean isSigned(CallEnvelope call) {
        Account account = services.hook(Accounts.class)
                .flatMap(all -> all.byPid(call.pid()))
                .orElse(null);
        if (!(call.proof() instanceof CallEnvelope.HppProof proof) || account == null || account.pid() != call.pid()) {
            return false;
        }
        byte[] header = proof.signedHeader();
        byte[] signed = Arrays.copyOf(header, header.length + call.bodyLength());
        System.arraycopy(call.array(), call.bodyOffset(), signed, header.length, call.bodyLength());
        return MessageDigest.isEqual(Keys.hmacMd5(keyOf(account), signed, 0, signed.length), proof.signature());
    }

    private byte[] keyOf(Account account) {
        if (game.keyDerivation() == Game.KeyDerivation.SALTED) {
            return Keys.derive(game, account.pid(), account.password());
        }
        Credentials credentials = new Credentials(account.pid(), account.password());
        byte[] cached = cachedKey(credentials);
        if (cached != null) {
            return cached;
        }
        HandlerScope scope = HandlerScope.current();
        if (scope == null || !scope.mayAsk()) {
            return derive(credentials);
        }
        if (!services.ask(new FrontQuery.BeginDerivation(scope.slot()), QueryAnswer.Granted.class)
                .granted()) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "the key was not derived");
        }
        try {
            // Another call for this account may have had its turn meanwhile.
            return Objects.requireNonNullElseGet(cachedKey(credentials), () -> derive(credentials));
        } finally {
            services.environment().front().tell(new FrontQuery.EndDerivation());
        }
    }

    private byte @Nullable [] cachedKey(Credentials credentials) {
        synchronized (userKeys) {
            byte[] known = userKeys.get(credentials);
            if (known != null) {
                return known;
            }
        }
        byte[] stored = keyFile.find(credentials.pid(), credentials.password());
        return stored == null ? null : remember(credentials, stored);
    }

    private byte[] derive(Credentials credentials) {
        byte[] key = DERIVER.derive(credentials.pid(), credentials.password()).join();
        keyFile.add(credentials.pid(), credentials.password(), key);
        return remember(credentials, key);
    }

    private byte[] remember(Credentials credentials, byte[] key) {
        synchronized (userKeys) {
            userKeys.put(credentials, key);
            if (userKeys.size() > MAX_CACHED_KEYS) {
                userKeys.remove(userKeys.keySet().iterator().next());
            }
        }
        return key;
    }

    private synchronized byte[] serverKey() {
        if (serverKey == null) {
            serverKey = Keys.serverKey(
                    services.environment().serverSecret().get(),
                    services.environment().gameConfig().name());
        }
        return serverKey;
    }
}
