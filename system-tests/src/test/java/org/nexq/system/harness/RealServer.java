package org.nexq.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.client.Connector;
import org.nexq.client.NexClient;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlClient;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.FrontStatus;
import org.nexq.internal.status.WorkerState;
import org.nexq.model.Game;

/**
 * A server of real processes, from the packaged distribution. Closing it stops them, and fails the test if one stays
 * behind, logged an error that was not {@linkplain #allowErrors allowed}, or leaked a buffer.
 */
public final class RealServer implements AutoCloseable {
    private static final Pattern ERROR =
            Pattern.compile("^\\S+ ERROR \\S+ (?!\\| )|^\\{[^,]*,\"level\":\"ERROR\"|LEAK:");
    private static final Set<String> SERVING = Set.of("run", "dev", "front", "worker");
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final Sandbox sandbox = new Sandbox();
    private final List<String> overrides = new ArrayList<>();
    private final Map<String, String> environment;
    private final List<Pattern> allowedErrors = new CopyOnWriteArrayList<>();
    private final List<Command> serving = new CopyOnWriteArrayList<>();
    private final StateDirectory state;
    private final Path configFile;
    private final boolean tracksLeaks;
    private @Nullable Config config;
    private @Nullable Command supervisor;

    RealServer(ServerBuilder builder) {
        builder.settings.forEach((key, value) -> overrides.add(key + "=" + value));
        builder.jars.forEach(this::deploy);
        allowErrors(builder.expectedErrors.toArray(String[]::new));
        environment = new HashMap<>(builder.environment);
        tracksLeaks = !builder.atFullSpeed;
        if (tracksLeaks) {
            environment.merge(
                    "NEXQ_OPTS",
                    "-Dio.netty.leakDetection.level=paranoid -XX:TieredStopAtLevel=1",
                    (a, b) -> a + " " + b);
        }
        state = StateDirectory.at(
                Objects.requireNonNullElse(builder.stateDirectory, directory().resolve("run")));
        configFile = sandbox.write("nexq.yaml", "accounts: accounts.yaml\n");
        sandbox.write(
                "accounts.yaml",
                IntStream.range(0, builder.accounts)
                        .mapToObj(RealServer::account)
                        .map(a -> "- {pid: " + a.pid() + ", name: " + a.name() + ", password: " + a.password() + "}\n")
                        .collect(Collectors.joining()));
    }

    public static ServerBuilder builder() {
        return new ServerBuilder();
    }

    public static AccountsFile.Entry account(int index) {
        return new AccountsFile.Entry(10_000 + index, "player" + index, "sesame-" + index);
    }

    /** Starts {@code nexq run}, for the first time or again, and waits until it is ready. */
    public Command run() {
        supervisor = nexq("run");
        return supervisor.awaitReady();
    }

    /** The latest {@code nexq run}. */
    public Command supervisor() {
        return Objects.requireNonNull(supervisor, "the server has not been run");
    }

    /** As {@link #nexq}, for a command that acts as a client, and so needs the config. */
    public Command nexqWithConfig(String command, String... arguments) {
        return nexq(
                command,
                Stream.concat(configArguments().stream(), Stream.of(arguments)).toArray(String[]::new));
    }

    /**
     * Starts a command on this server's state directory, and does not wait for it. One that serves, and {@code check},
     * gets this server's config too.
     */
    public Command nexq(String command, String... arguments) {
        List<String> line =
                new ArrayList<>(List.of(Sandbox.HOME.resolve("bin/nexq").toString(), command));
        line.addAll(List.of("--dir", state.root().toString()));
        if (SERVING.contains(command) || command.equals("check")) {
            line.addAll(configArguments());
        }
        line.addAll(List.of(arguments));
        Command started = sandbox.start(environment, line);
        if (SERVING.contains(command)) {
            serving.add(started);
        }
        return started;
    }

    /** The {@code --config} and {@code --set} options of this server. */
    public List<String> configArguments() {
        List<String> arguments = new ArrayList<>(List.of("--config", configFile.toString()));
        overrides.forEach(override -> arguments.addAll(List.of("--set", override)));
        return arguments;
    }

    /** Writes or replaces {@code NAME.jar} in the plugin directory. */
    public Path deploy(String name, PluginJar jar) {
        return jar.writeTo(directory().resolve("plugins").resolve(name + ".jar"));
    }

    /** Holds {@code nexq.yaml}, {@code accounts.yaml} and {@code plugins/}, and is the working directory. */
    public Path directory() {
        return sandbox.directory();
    }

    public Sandbox sandbox() {
        return sandbox;
    }

    public StateDirectory state() {
        return state;
    }

    public synchronized Config config() {
        if (config == null) {
            config = Config.load(configFile, overrides);
        }
        return config;
    }

    public Game game() {
        return config().game();
    }

    public InetSocketAddress authAddress() {
        return new InetSocketAddress(
                config().listen().address(), config().listen().authPort());
    }

    public InetSocketAddress secureAddress() {
        return new InetSocketAddress(
                config().listen().address(), config().listen().securePort());
    }

    /** Makes clients of this server. */
    public Connector connector() {
        Connector connector = NexClient.to(game(), authAddress());
        Path certificate = state.subdirectory("tls").resolve("cert.pem");
        if (!config().listen().tls()) {
            return connector.withoutTls();
        }
        return Files.exists(certificate) ? connector.trusting(certificate) : connector;
    }

    /** Logs one of the accounts in to the secure endpoint. */
    public NexClient login(int index) {
        return connector().login(account(index).name(), account(index).password());
    }

    /** Asks the front directly, which is far cheaper than starting a command. */
    public <T> T ask(ControlRequest request, Class<T> replyType) {
        try (ControlClient front = ControlClient.connect(state.frontSocket())) {
            return front.ask(request, replyType, Waiting.PATIENCE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public FrontStatus status() {
        return ask(new ControlRequest.Status(true), FrontStatus.class);
    }

    /** Waits, through restarts of the front too, for a status that passes the test. */
    public FrontStatus awaitStatus(String what, Predicate<FrontStatus> test) {
        return Waiting.patiently(what)
                .ignoreException(UncheckedIOException.class)
                .until(this::status, test);
    }

    public long frontPid() {
        return status().front().pid();
    }

    /** Those that are ready. */
    public List<Long> workerPids() {
        return status().workers().stream()
                .filter(worker -> worker.state() == WorkerState.READY)
                .map(FrontStatus.Worker::pid)
                .toList();
    }

    public URI adminUri(String path) {
        return URI.create("http://127.0.0.1:" + config().listen().adminPort().orElseThrow() + path);
    }

    /** Fetches a page from the admin port. */
    public HttpResponse<String> get(String path) {
        HttpRequest request =
                HttpRequest.newBuilder(adminUri(path)).timeout(Waiting.PATIENCE).build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    }

    public Metrics metrics() {
        return new Metrics(Waiting.patiently("a scrape succeeds")
                .until(() -> get("/metrics"), page -> page.statusCode() == 200)
                .body());
    }

    /** What all of the serving processes have logged so far. */
    public String log() {
        return serving.stream().map(Command::err).collect(Collectors.joining());
    }

    /** Waits for a line in which the pattern is found, and returns it. */
    public String awaitLog(String pattern) {
        Predicate<String> matches = Pattern.compile(pattern).asPredicate();
        return Waiting.patiently("the log has " + pattern)
                .until(() -> log().lines().filter(matches).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    /** Lets ERROR lines pass in which one of these patterns is found. */
    public void allowErrors(String... patterns) {
        Stream.of(patterns).map(Pattern::compile).forEach(allowedErrors::add);
    }

    @Override
    public void close() {
        try (sandbox) {
            if (tracksLeaks && serving.stream().anyMatch(Command::isAlive)) {
                Leaks.provokeReports(this);
            }
            serving.forEach(Command::terminate);
            serving.forEach(Command::exitCode);
            sandbox.killCommands();
            Waiting.until(
                    "no process of the server is left",
                    () -> sandbox.processes().isEmpty());
            assertThat(log().lines().filter(this::isUnexpected))
                    .as("unexpected errors in the log:%n%s", tail(log()))
                    .isEmpty();
        }
    }

    void discard() {
        sandbox.close();
    }

    private boolean isUnexpected(String line) {
        return ERROR.matcher(line).find()
                && (line.contains("LEAK:")
                        || allowedErrors.stream()
                                .noneMatch(allowed -> allowed.matcher(line).find()));
    }

    private static String tail(String text) {
        return text.substring(Math.max(0, text.length() - 8000));
    }
}
