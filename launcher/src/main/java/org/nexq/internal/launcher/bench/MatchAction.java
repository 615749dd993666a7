package org.nexq.internal.launcher.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.launcher.bench.LobbyRecords.Gathering;
import org.nexq.internal.launcher.bench.LobbyRecords.SearchCriteria;
import org.nexq.internal.launcher.options.Destination;
import org.nexq.model.AnyData;
import org.nexq.model.Base;
import org.nexq.model.NexReader;
import org.nexq.model.NexWriter;
import org.nexq.model.U8;

/**
 * Auto-match and leave, among lobbies of four in four game modes. The first accounts each host one lobby throughout,
 * and the rest search.
 */
final class MatchAction implements PlayerAction {
    private static final int SECURE_CONNECTION = 11;
    private static final int EXT = 50;
    private static final int EXTENSION = 109;
    private static final int GAME_MODES = 4;
    private static final int SEATS = 4;

    private static final int ANYBODY = 1;
    private static final int NEAREST_RATING = 1;
    private static final int MAX_RATING = 10_000;

    private record MatchmakeSession(
            @Base Gathering gathering,
            int gameMode,
            List<Integer> attributes,
            boolean open,
            int systemType,
            byte[] applicationBuffer,
            int participationCount,
            @U8 int progressScore,
            byte[] sessionKey,
            int option) {}

    private final Connector connector;
    private final List<AccountsFile.Entry> accounts;
    private final int lobbies;
    private final List<NexClient> clients = new ArrayList<>();
    private final Random random = new Random(1);

    MatchAction(Connector connector, List<AccountsFile.Entry> accounts, int lobbies) {
        this.connector = connector;
        this.accounts = accounts;
        this.lobbies = lobbies;
    }

    @Override
    public void prepare() {
        clients.addAll(accounts.parallelStream().map(this::register).toList());
        for (int i = 0; i < lobbies; i++) {
            NexClient host = clients.get(i);
            host.call(
                    EXTENSION,
                    6,
                    new NexWriter(host.encoding())
                            .value(AnyData.of(session(i)))
                            .string("")
                            .u16(1)
                            .toByteArray());
        }
    }

    @Override
    public CompletableFuture<?> attempt(int player) {
        NexClient client = clients.get(lobbies + player);
        MatchmakeSession wanted = session(player);
        SearchCriteria criteria = new SearchCriteria(
                List.of("", wanted.attributes.get(1).toString(), "", "", "", ""),
                Integer.toString(wanted.gameMode),
                "1",
                Integer.toString(SEATS),
                "1",
                true,
                true,
                false,
                NEAREST_RATING,
                1);
        NexWriter request = new NexWriter(client.encoding())
                .list(List.of(criteria), NexWriter::value)
                .value(AnyData.of(wanted))
                .string("");
        return client.callAsync(EXTENSION, 15, request.toByteArray()).thenCompose(reply -> {
            MatchmakeSession found =
                    new NexReader(reply, client.encoding()).value(AnyData.class).as(MatchmakeSession.class);
            if (found.gameMode != wanted.gameMode
                    || found.participationCount > SEATS
                    || found.gathering.owner() == client.pid()) {
                throw new IllegalStateException("wrong lobby");
            }
            return client.callAsync(
                    EXT,
                    1,
                    new NexWriter(client.encoding())
                            .u32(found.gathering.id())
                            .string("")
                            .toByteArray());
        });
    }

    @Override
    public void close() {
        clients.forEach(NexClient::close);
    }

    private NexClient register(AccountsFile.Entry account) {
        NexClient client = Destination.logIn(connector, account.name(), account.password());
        String url = "prudp:/address=127.0.0.1;port=" + client.localAddress().getPort() + ";natf=0;natm=0;sid=15";
        client.call(
                SECURE_CONNECTION,
                1,
                new NexWriter(client.encoding())
                        .list(List.of(url), NexWriter::string)
                        .toByteArray());
        return client;
    }

    private MatchmakeSession session(int player) {
        return new MatchmakeSession(
                new Gathering(0, 0, 0, 1, SEATS, ANYBODY, 0, 0, 0, ""),
                1 + player % GAME_MODES,
                List.of(0, random.nextInt(MAX_RATING), 0, 0, 0, 0),
                true,
                1,
                new byte[0],
                0,
                0,
                new byte[0],
                0);
    }
}
