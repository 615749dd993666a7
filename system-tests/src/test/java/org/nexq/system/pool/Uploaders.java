package org.nexq.system.pool;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import com.google.common.io.Files;
import com.google.common.util.concurrent.Futures;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.nexq.client.NexClient;
import org.nexq.internal.config.GameConfig;
import org.nexq.model.Codec;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.plugins.datastore.CompletePostParam;
import org.nexq.plugins.datastore.DeleteParam;
import org.nexq.plugins.datastore.GetInfo;
import org.nexq.plugins.datastore.GetParam;
import org.nexq.plugins.datastore.Permission;
import org.nexq.plugins.datastore.PersistenceInitParam;
import org.nexq.plugins.datastore.PersistenceTarget;
import org.nexq.plugins.datastore.PostInfo;
import org.nexq.plugins.datastore.PostParam;
import org.nexq.system.harness.Ports;
import org.nexq.system.harness.RealServer;
import org.nexq.system.harness.ServerBuilder;
import org.nexq.system.harness.Waiting;

/** Players of two further games, who keep replacing a file in DataStore and reading it back. */
final class Uploaders implements AutoCloseable {
    private static final List<String> GAMES = List.of("gallery", "museum");
    private static final int PLAYERS_PER_GAME = 2;
    static final int FILE_BYTES = 32 * 1024;
    private static final long PAUSE_MS = 250;

    /** A deleted file stays for a minute, and until the next clean-up. */
    private static final Duration TIME_TO_DELETE = Duration.ofSeconds(90);

    private static final String FORM_END = "\r\n--B--\r\n";

    private static final int DATASTORE = 115;
    private static final int DELETE = 4;
    private static final int PREPARE_POST = 24;
    private static final int PREPARE_GET = 25;
    private static final int COMPLETE_POST = 26;
    private static final int NEEDS_COMPLETION = 0x40;

    private final RealServer server;
    private final List<NexClient> clients = new ArrayList<>();
    private final List<Future<Long>> lastObjects = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger files = new AtomicInteger();
    private volatile boolean stopping;

    Uploaders(RealServer server) {
        this.server = server;
        for (String name : GAMES) {
            GameConfig game = server.config().games().get(name);
            var auth =
                    new InetSocketAddress(game.listen().address(), game.listen().authPort());
            for (int i = 0; i < PLAYERS_PER_GAME; i++) {
                var account = RealServer.account(i);
                NexClient client = NexClient.to(game.game(), auth)
                        .timeout(Waiting.PATIENCE)
                        .login(account.name(), account.password());
                clients.add(client);
                lastObjects.add(threads.submit(() -> keepReplacing(client)));
            }
        }
    }

    /** The builder's own game stays, as {@code default}. */
    static ServerBuilder addGames(ServerBuilder builder) {
        builder.set("games.default.demo.accounts=false", "listen.object-port=" + Ports.free());
        for (String game : GAMES) {
            builder.set(
                    "games." + game + ".plugins=[auth, secure, datastore]",
                    "games." + game + ".listen.auth-port=" + Ports.free(),
                    "games." + game + ".listen.secure-port=" + Ports.free());
        }
        return builder;
    }

    /** Each player must be connected, and own its last object and no other. */
    void stopAndVerify() {
        stopping = true;
        List<Long> last = lastObjects.stream().map(Futures::getUnchecked).toList();
        assertThat(clients).allMatch(NexClient::isOpen);
        for (int game = 0; game < GAMES.size(); game++) {
            Path database = server.state().database().resolveSibling("nexq-" + GAMES.get(game) + ".db");
            assertThat(JournalRows.select("jdbc:sqlite:" + database, "SELECT id FROM datastore_objects"))
                    .containsExactlyInAnyOrderElementsOf(
                            last.subList(game * PLAYERS_PER_GAME, (game + 1) * PLAYERS_PER_GAME));
        }
        System.out.println(files + " files were uploaded and read back whole");
    }

    /** Holds while the players run, since each replaces its file within a second. */
    void assertNoFileIsOverdue() {
        long dueMs = System.currentTimeMillis() - TIME_TO_DELETE.toMillis();
        List<Long> writtenMs = storedFiles().stream()
                .map(File::lastModified)
                .filter(ms -> ms > 0)
                .toList();
        System.out.println(writtenMs.size() + " of " + files + " uploads are on disk");
        assertThat(writtenMs).isNotEmpty().allMatch(ms -> ms > dueMs);
    }

    void awaitOnlyLastFiles() {
        Waiting.patiently("each player has one file on disk")
                .atMost(TIME_TO_DELETE)
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> storedFiles().size(), count -> count == clients.size());
    }

    @Override
    public void close() {
        threads.shutdownNow();
        clients.forEach(NexClient::close);
    }

    /** Guava's walk, unlike the JDK's, bears files that are deleted meanwhile. */
    private List<File> storedFiles() {
        return Streams.stream(Files.fileTraverser()
                        .breadthFirst(server.state().files().toFile()))
                .filter(File::isFile)
                .toList();
    }

    private long keepReplacing(NexClient client) throws IOException, InterruptedException {
        Random random = new Random(client.pid());
        byte[] content = new byte[FILE_BYTES];
        long last = 0;
        do {
            random.nextBytes(content);
            PostInfo post = preparePost(client);
            finishUpload(beginUpload(post), content);
            call(client, COMPLETE_POST, CompletePostParam.class, new CompletePostParam(post.dataId(), true));
            byte[] reply = call(
                    client,
                    PREPARE_GET,
                    GetParam.class,
                    new GetParam(post.dataId(), 0, PersistenceTarget.NONE, 0, Optional.of(List.of())));
            GetInfo download = Codec.of(GetInfo.class).decode(reply, client.encoding(DATASTORE));
            try (InputStream in = open(download.url()).getInputStream()) {
                assertThat(in).hasBinaryContent(content);
            }
            if (last != 0) {
                call(client, DELETE, DeleteParam.class, new DeleteParam(last, 0));
            }
            last = post.dataId();
            files.incrementAndGet();
            Thread.sleep(PAUSE_MS);
        } while (!stopping);
        return last;
    }

    /** Repeats a call that died with its worker. Had that one had an effect, an object would be too many or missing. */
    private static <T> byte[] call(NexClient client, int method, Class<T> type, T param) {
        while (true) {
            try {
                return client.call(DATASTORE, method, Codec.of(type).encode(param, client.encoding(DATASTORE)));
            } catch (NexException e) {
                if (!e.result().equals(ResultCode.CORE_OPERATION_ABORTED)) {
                    throw e;
                }
            }
        }
    }

    static PostInfo preparePost(NexClient client) {
        var param = new PostParam(
                FILE_BYTES,
                "",
                1,
                new byte[0],
                Permission.PUBLIC,
                Permission.PRIVATE,
                NEEDS_COMPLETION,
                90,
                0,
                List.of(),
                List.of(),
                PersistenceInitParam.NONE,
                Optional.of(List.of()));
        return Codec.of(PostInfo.class)
                .decode(call(client, PREPARE_POST, PostParam.class, param), client.encoding(DATASTORE));
    }

    /** Sends all that comes before the file. */
    static HttpURLConnection beginUpload(PostInfo post) throws IOException {
        String start = "--B\r\nContent-Disposition: form-data; name=\"%s\"%s\r\n\r\n";
        String fields = post.form().stream()
                .map(field -> start.formatted(field.key(), "") + field.value() + "\r\n")
                .collect(Collectors.joining());
        HttpURLConnection http = open(post.url());
        http.setDoOutput(true);
        http.setRequestProperty("Content-Type", "multipart/form-data; boundary=B");
        byte[] head = (fields + start.formatted("file", "; filename=\"file\"")).getBytes(StandardCharsets.UTF_8);
        http.setFixedLengthStreamingMode(head.length + FILE_BYTES + FORM_END.length());
        http.getOutputStream().write(head);
        http.getOutputStream().flush();
        return http;
    }

    static void finishUpload(HttpURLConnection http, byte[] content) throws IOException {
        try (OutputStream out = http.getOutputStream()) {
            out.write(content);
            out.write(FORM_END.getBytes(StandardCharsets.UTF_8));
        }
        assertThat(http.getResponseCode()).isBetween(200, 299);
    }

    private static HttpURLConnection open(String url) throws IOException {
        var http = (HttpURLConnection) URI.create(url).toURL().openConnection(Proxy.NO_PROXY);
        http.setRequestProperty("Connection", "close");
        http.setReadTimeout((int) Waiting.PATIENCE.toMillis());
        return http;
    }
}
