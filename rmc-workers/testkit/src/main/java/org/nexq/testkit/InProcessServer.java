package org.nexq.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.CloseReason;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Plugin;
import org.nexq.api.SetupException;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.engine.call.FrontLink;
import org.nexq.internal.engine.call.WorkerEnvironment;
import org.nexq.internal.engine.setup.ListedAccounts;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.envelope.CallEnvelope;
import org.nexq.internal.envelope.Effect;
import org.nexq.internal.envelope.Event;
import org.nexq.internal.envelope.FrontQuery;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.envelope.QueryAnswer;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.kerberos.Keys;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.router.calls.JobTimes;
import org.nexq.internal.router.calls.OperationTask;
import org.nexq.internal.router.sessions.Cluster;
import org.nexq.internal.router.sessions.History;
import org.nexq.internal.router.sessions.SingleNode;
import org.nexq.internal.store.Store;
import org.nexq.internal.transfer.Transfer;
import org.nexq.model.Game;
import org.nexq.model.ResultCode;

/** One run of a {@link TestServer}: the worker's own plugin host and store, behind an {@link InProcessFront}. */
final class InProcessServer implements FrontLink, JobTimes, History {
    /** Beyond 32 bits, so that a plugin which stores an id too narrowly fails here too. */
    private static final long FIRST_CONNECTION = 1L << 40;

    private final List<Plugin> plugins;
    private final Path directory;
    private final ListedAccounts accounts = new ListedAccounts();
    private final TestClock clock = new TestClock();
    private final AtomicLong lastConnection = new AtomicLong(FIRST_CONNECTION);
    private final Random random = new Random(1);
    private final Map<String, Long> jobStartedNs = new ConcurrentHashMap<>();
    private final Map<Long, Queue<HistoryLine>> history = new ConcurrentHashMap<>();
    private final WorkerEnvironment environment;
    private volatile InProcessFront front;
    private volatile PluginHost host;

    private InProcessServer(List<Plugin> plugins, Config config, Game game, Path directory) {
        this.plugins = plugins;
        this.directory = directory;
        Store store = new Store(
                config.store().url(),
                directory.resolve("nexq.db"),
                config.store().connections(),
                config.workers().callTimeout());
        environment = new WorkerEnvironment(
                config,
                config.hosted().get(0),
                game,
                clock.withZone(ZoneOffset.UTC),
                StateDirectory.at(directory),
                store,
                accounts,
                () -> StateDirectory.at(directory).serverSecret(null),
                this,
                () -> {});
        host = new PluginHost(List.of(), environment, plugin -> true);
        front = newFront();
    }

    static InProcessServer start(List<Plugin> plugins, Config config, Game game, List<Account> accounts) {
        InProcessServer server;
        try {
            server = new InProcessServer(plugins, config, game, Files.createTempDirectory("nexq-test-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        try {
            accounts.forEach(server.accounts::add);
            server.restartWorker();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Gives a start-up failure a public type. */
    static SetupException refusal(Failure failure) {
        SetupException refusal = new SetupException(failure.sentence());
        refusal.initCause(failure.getCause());
        return refusal;
    }

    PluginHost host() {
        return host;
    }

    Clock clock() {
        return environment.clock();
    }

    Game game() {
        return environment.game();
    }

    synchronized void restartWorker() {
        front.serve(null);
        host.stop();
        host.closeFiles();
        try {
            host = new PluginHost(plugins, environment, plugin -> true);
            host.migrate();
            host.start();
        } catch (Failure failure) {
            throw refusal(failure);
        } finally {
            front.serve(host);
        }
        front.runEvents();
    }

    synchronized void restartFront() {
        front.crash();
        front = newFront();
        front.serve(host);
        front.post(new Event.ConnectionsLost(FIRST_CONNECTION, lastConnection.get()));
        front.runEvents();
    }

    synchronized void advance(Duration time) {
        Instant end = clock.instant().plus(time);
        for (long dueNs = front.nextJobNs();
                dueNs != Long.MAX_VALUE && !TestClock.at(dueNs).isAfter(end);
                dueNs = front.nextJobNs()) {
            clock.set(TestClock.at(Math.max(dueNs, clock.elapsedNs())));
            front.runEvents();
        }
        clock.set(end);
    }

    TestConnection connect(long pid, Endpoint endpoint, int minorVersion, InetSocketAddress address) {
        if (endpoint == Endpoint.HPP && accounts.byPid(pid).isEmpty()) {
            accounts.add(Account.of(pid, Long.toUnsignedString(pid), "password"));
        }
        TestConnection connection = front.connect(pid, endpoint, minorVersion, address);
        connection.front.runEvents();
        return connection;
    }

    void disconnect(TestConnection connection, CloseReason reason) {
        connection.front.disconnect(connection, reason);
        connection.front.runEvents();
    }

    byte[] call(TestConnection connection, int protocol, int method, byte[] body) {
        return connection.front.call(
                connection, new TestCall(connection.peer, proof(connection, body)), protocol, method, body);
    }

    /** Returns the result as JSON. */
    String command(String plugin, String name, List<String> arguments) {
        OperationTask.Outcome outcome = front.operate(new Operation.Command(plugin, name, arguments));
        if (outcome.result().equals(ResultCode.CORE_NOT_IMPLEMENTED)) {
            throw new IllegalArgumentException("The plugin " + plugin + " has no command " + name + ".");
        } else if (outcome.result().isError()) {
            throw new CommandException("The command ended in " + outcome.result() + ".");
        }
        try {
            return ControlProtocol.reply(outcome.body(), JsonNode.class).toString();
        } catch (IOException refused) {
            throw new CommandException(String.valueOf(refused.getMessage()));
        }
    }

    /** Does what the file server would with a URL, but for its expiry, which follows the real clock. */
    void upload(String url, byte[] contents) {
        Transfer transfer = transfer(url);
        Path file = environment.directory().file(transfer.game(), transfer.name());
        if (transfer.size() != contents.length || Files.exists(file)) {
            throw new IllegalArgumentException("The URL is spent, or is not for a file of this size.");
        }
        try (FileBackend files = FileBackend.of(environment.config(), transfer.game(), environment.directory())) {
            files.put(transfer.name(), contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] download(String url) {
        Transfer transfer = transfer(url);
        try {
            return Files.readAllBytes(environment.directory().file(transfer.game(), transfer.name()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Transfer transfer(String url) {
        return Transfer.verify(url, environment.directory().serverSecret(null))
                .orElseThrow(() -> new IllegalArgumentException("This server has not signed the URL " + url + "."));
    }

    List<HistoryLine> history(long pid) {
        return List.copyOf(history.getOrDefault(pid, new ArrayDeque<>()));
    }

    @Override
    public void add(long pid, String type, long lobby, Map<String, String> details) {
        history.computeIfAbsent(pid, none -> new ConcurrentLinkedQueue<>()).add(new HistoryLine(type, lobby, details));
    }

    @Override
    public QueryAnswer ask(FrontQuery query) throws InterruptedException {
        return front.ask(query);
    }

    @Override
    public void tell(FrontQuery query) {
        front.tell(query);
    }

    @Override
    public void apply(List<Effect> effects) {
        front.apply(effects);
    }

    @Override
    public long elapsedNs(String job) {
        return clock.elapsedNs() - jobStartedNs.computeIfAbsent(job, unknown -> clock.elapsedNs());
    }

    @Override
    public void started(String job, long agoNs) {
        jobStartedNs.put(job, clock.elapsedNs() - agoNs);
    }

    void close() {
        front.serve(null);
        host.stop();
        host.closeFiles();
        front.crash();
        environment.store().close();
        try {
            FileTrees.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private InProcessFront newFront() {
        Config config = environment.config();
        Cluster node = new SingleNode(
                lastConnection::incrementAndGet, QueryAnswer.Address.forOwnLogins(config.listen(), game()), List.of());
        return new InProcessFront(config, node, clock, this, this, random);
    }

    /** Signs an HPP request with whatever password the server's accounts hold. */
    private CallEnvelope.@Nullable Proof proof(TestConnection connection, byte[] body) {
        if (connection.peer.endpoint() != Endpoint.HPP) {
            return null;
        }
        long pid = connection.peer.pid();
        Context context = host.context("test");
        StringBuilder password = new StringBuilder();
        context.atomically(() -> context.hook(Accounts.class)
                .flatMap(all -> all.byPid(pid))
                .ifPresent(account -> password.append(account.password())));
        byte[] key = Keys.derive(game(), pid, password.toString());
        return new CallEnvelope.HppProof(Keys.hmacMd5(key, body, 0, body.length), new byte[0], connection.hppToken);
    }
}
