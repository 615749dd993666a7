package org.nexq.testkit;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.nexq.api.Account;
import org.nexq.api.CommandException;
import org.nexq.api.Context;
import org.nexq.api.Plugin;
import org.nexq.api.SetupException;
import org.nexq.api.store.Sql;
import org.nexq.internal.config.Config;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.Metric;
import org.nexq.model.Game;

/**
 * Runs plugins inside a test, on the worker's own codec, method table, outbox and store, behind the front's own router, all
 * in memory.
 *
 * <pre>{@code
 * @RegisterExtension
 * final TestServer server = TestServer.of(new GreeterPlugin());
 *
 * @Test
 * void greets() {
 *     TestPlayer ann = server.connect(1000);
 *     assertEquals("Hello, Ann", ann.call("Greeter.Greet", "Ann").as(Greeting.class).text());
 * }
 * }</pre>
 *
 * <p>It starts at its first use, so a test can still configure it, and each test gets a fresh start with an empty SQLite
 * database. Outside JUnit's care, {@linkplain #close close} it yourself.
 *
 * <p>A handler runs on the thread that causes it, and has no deadline. When a method returns, its pushes have arrived and
 * the events that it caused have run; if one of those failed for good, the method throws an {@link AssertionError}.
 * Several threads may call at once, and serial groups hold among them.
 */
public final class TestServer implements AfterEachCallback, AutoCloseable {
    private final List<Plugin> plugins;
    private final List<String> overrides = new ArrayList<>(List.of("listen.object-port=60003"));
    private final List<Account> accounts = new ArrayList<>();
    private @Nullable Game game;
    private @Nullable InProcessServer running;

    private TestServer(List<Plugin> plugins) {
        this.plugins = plugins;
    }

    /** Makes a server for these plugins, in this load order. Those in {@code org.nexq.plugins} count as stock ones. */
    public static TestServer of(Plugin... plugins) {
        return new TestServer(List.of(plugins));
    }

    /** Sets the game, in place of the config's {@code game} section. The default is the {@code wiiu} preset. */
    public synchronized TestServer game(Game game) {
        requireStopped();
        this.game = game;
        return this;
    }

    /**
     * Sets a config key as {@code nexq run --set} would: {@code settings.auth.guest} for a plugin's setting, say, or
     * {@code store.url} for a PostgreSQL database, which is not emptied between tests.
     */
    public synchronized TestServer set(String key, Object value) {
        requireStopped();
        overrides.add(key + "=" + value);
        return this;
    }

    /** Adds an account, as if it were in the accounts file. Players need none to {@link #connect}. */
    public synchronized TestServer account(Account account) {
        requireStopped();
        accounts.add(account);
        return this;
    }

    /**
     * Starts now rather than at first use.
     *
     * @throws SetupException with the sentence that an operator would see
     */
    public TestServer start() {
        running();
        return this;
    }

    /** Connects a player to the secure endpoint. */
    public TestPlayer connect(long pid) {
        return player(pid).connect();
    }

    /** Prepares a player whose endpoint, address or version matters. */
    public TestPlayer.Builder player(long pid) {
        return new TestPlayer.Builder(running(), pid);
    }

    /** Returns the plugins' clock. It starts at noon UTC on 1 January 2025, and moves only by {@link #advance}. */
    public Clock clock() {
        return running().clock();
    }

    /** Moves the clock, and runs each job at each time that it is due on the way. */
    public void advance(Duration time) {
        if (time.isNegative()) {
            throw new IllegalArgumentException("The clock cannot go back.");
        }
        running().advance(time);
    }

    /** Stops the plugins and sets them up again, as a reload does. Players, the directory and the store stay. */
    public void restartWorker() {
        running().restartWorker();
    }

    /** Acts out a front's crash and restart: every connection ends with no close event, and the plugins are told so. */
    public void restartFront() {
        running().restartFront();
    }

    /**
     * Runs a command as {@code nexq admin --json} would, and returns its JSON.
     *
     * @throws CommandException with the sentence that an operator would see
     */
    public String command(String plugin, String command, Object... arguments) {
        return running()
                .command(
                        plugin,
                        command,
                        Stream.of(arguments).map(String::valueOf).toList());
    }

    /** Returns, as JSON, a plugin's part of {@code nexq player export}. */
    public String export(String plugin, long pid) {
        return command(plugin, Operation.Command.EXPORT, Long.toUnsignedString(pid));
    }

    /** Does a plugin's part of {@code nexq player erase}, to the end. */
    public void erase(String plugin, long pid) {
        boolean more = true;
        while (more) {
            more = Boolean.parseBoolean(command(plugin, Operation.Command.ERASE, Long.toUnsignedString(pid)));
        }
    }

    /**
     * Sends a file to an upload's URL, as a player would, though with no socket.
     *
     * @throws IllegalArgumentException if the file server would refuse it
     */
    public void upload(String url, byte[] contents) {
        running().upload(url, contents);
    }

    /**
     * Fetches the file of a download's URL.
     *
     * @throws java.io.UncheckedIOException if it has been deleted
     */
    public byte[] download(String url) {
        return running().download(url);
    }

    /** Returns a player's history, oldest first. */
    public List<HistoryLine> history(long pid) {
        return running().history(pid);
    }

    /** Returns a context like the plugins' own, to look into the directory or to reach a hook. */
    public Context context() {
        return running().host().context("test");
    }

    /** Runs SQL in a transaction of its own, to prepare rows or to look at them, and returns what the work returns. */
    public <T extends @Nullable Object> T sql(Function<Sql, T> work) {
        Context context = context();
        List<T> result = new ArrayList<>();
        context.atomically(() -> result.add(work.apply(context.sql())));
        return result.get(0);
    }

    /**
     * Returns the sum of a plugin metric's series that have these labels.
     *
     * @param name as exported, such as {@code nexq_plugin_chat_messages_total}
     */
    public double metric(String name, Map<String, String> labels) {
        List<Metric> all = running().host().metrics();
        if (all.stream().noneMatch(metric -> metric.name().equals(name))) {
            throw new IllegalArgumentException("There is no metric " + name + " among "
                    + all.stream().map(Metric::name).distinct().toList() + ".");
        }
        return all.stream()
                .filter(metric ->
                        metric.name().equals(name) && metric.labels().entrySet().containsAll(labels.entrySet()))
                .mapToDouble(Metric::value)
                .sum();
    }

    /** Returns the sum of all series of a plugin metric. */
    public double metric(String name) {
        return metric(name, Map.of());
    }

    /** Runs the stop hooks, and deletes the SQLite database. The next use starts afresh. */
    @Override
    public synchronized void close() {
        InProcessServer closing = running;
        running = null;
        if (closing != null) {
            closing.close();
        }
    }

    /** Closes the server after each test. */
    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    synchronized InProcessServer running() {
        if (running == null) {
            try {
                Config config = Config.of(overrides.toArray(String[]::new));
                if (!config.games().isEmpty()) {
                    throw Failure.usage("A TestServer runs one game; set its keys without games.NAME.");
                }
                config.settings().requireOnly(plugins.stream().map(Plugin::name).toList());
                running = InProcessServer.start(plugins, config, game != null ? game : config.game(), accounts);
            } catch (Failure failure) {
                throw InProcessServer.refusal(failure);
            }
        }
        return running;
    }

    private void requireStopped() {
        if (running != null) {
            throw new IllegalStateException("Configure a TestServer before its first use.");
        }
    }
}
