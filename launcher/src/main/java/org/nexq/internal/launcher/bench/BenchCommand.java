package org.nexq.internal.launcher.bench;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.config.Units;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.launcher.inspect.call.ServedMethods;
import org.nexq.internal.launcher.options.Destination;
import org.nexq.internal.launcher.options.DestinationOptions;
import org.nexq.internal.launcher.options.Times;
import org.nexq.internal.process.Failure;
import org.nexq.internal.prudp.Address;
import org.nexq.model.Game;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "bench",
        description = {
            "Put load on a server, and measure it.",
            "Except for login, match and method, the server may be any that answers the diagnostics protocol on its"
                    + " authentication port. Every reply is verified; a wrong one or a dropped client makes the exit code 1."
        },
        footer = {"%nExamples:", "  nexq bench --connections 1000", "  nexq bench method Greeter.Greet Ada --rate 500"},
        sortOptions = false)
public class BenchCommand implements Callable<Integer> {
    private static final int MAX_SIZE = 16 << 20;

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "WORKLOAD",
            description = "echo (the default), echo-blocking, sleep, fill, idle, login, match (NEX 3.5) or method.")
    Workload workload = Workload.ECHO;

    @Parameters(
            index = "1..*",
            paramLabel = "ARGUMENT",
            description = "For method: its name and arguments, as for call.")
    List<String> words = new ArrayList<>();

    @Option(names = "--connections", paramLabel = "N", description = "Clients, each with a socket (default: 100).")
    int connections = 100;

    @Option(names = "--in-flight", paramLabel = "N", description = "Most calls at once (default: one per client).")
    int inFlight = Integer.MAX_VALUE;

    @Option(names = "--rate", paramLabel = "N", description = "Calls per second (default: as fast as replies come).")
    int rate;

    @Option(names = "--size", paramLabel = "SIZE", converter = Sizes.class, description = "Of echo and fill (64).")
    long size = 64;

    @Option(names = "--sleep", paramLabel = "TIME", converter = Times.class, description = "Of sleep (50ms).")
    Duration sleep = Duration.ofMillis(50);

    @Option(
            names = "--lobbies",
            paramLabel = "N",
            description = "Of match, each with a host beside the clients (1000).")
    int lobbies = 1000;

    @Option(names = "--warm-up", paramLabel = "TIME", converter = Times.class, description = "Not measured (5s).")
    Duration warmUp = Duration.ofSeconds(5);

    @Option(names = "--time", paramLabel = "TIME", converter = Times.class, description = "Measured (10s).")
    Duration time = Duration.ofSeconds(10);

    @Option(names = "--once", description = "Log each account of the config in once, with no warm-up.")
    boolean once;

    @Option(names = "--loss", paramLabel = "PERCENT", description = "Lose this share of packets, each way.")
    double lossPercent;

    @Option(names = "--delay", paramLabel = "TIME", converter = Times.class, description = "Delay packets, each way.")
    Duration delay = Duration.ZERO;

    @Option(
            names = "--source",
            hidden = true,
            paramLabel = "ADDRESS",
            description = "Send UDP from this address, as in 127.0.0.2.")
    @Nullable
    InetAddress source;

    @Option(names = "--pid", paramLabel = "PID", description = "Measure this process and its children as the server.")
    List<Long> pids = new ArrayList<>();

    @Option(
            names = "--pause",
            hidden = true,
            description = "Print 'connected', then wait for a line on standard input.")
    boolean pause;

    @Option(names = "--json", description = "Print the figures as JSON.")
    boolean json;

    @Option(names = "--quiet", description = "Show no progress.")
    boolean quiet;

    @Mixin
    DestinationOptions destinationOptions = new DestinationOptions();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() {
        Destination server = destinationOptions.resolve();
        validate(server);
        PrintWriter out = spec.commandLine().getOut();

        PrintWriter progress = quiet
                ? new PrintWriter(Writer.nullWriter())
                : spec.commandLine().getErr();
        Report report;
        try (ServedMethods served = workload == Workload.METHOD
                        ? ServedMethods.load(
                                server.server(),
                                server::isFor,
                                destinationOptions.state(),
                                spec.commandLine().getErr())
                        : null;
                Load load = served == null ? load(server) : methodLoad(server, served)) {
            var run = new Measurement(load, new ServerProcesses(pids), progress);
            progress.println("connecting " + connections + " clients");
            load.connect();
            if (pause) {
                out.println("connected");
                load.idleUntil(CompletableFuture.runAsync(BenchCommand::awaitLine)::isDone);
            }
            report = run.measure(workload, connections, once ? Duration.ZERO : warmUp, time);
            (json ? List.of(report.json()) : report.lines()).forEach(out::println);
        }
        if (!report.problems().isEmpty()) {
            throw Failure.runtime("Not every call went well: "
                    + String.join("; ", report.problems().keySet()) + ".");
        }
        return 0;
    }

    private void validate(Destination server) {
        require(connections > 0 && inFlight > 0, "--connections and --in-flight must be at least 1.");
        require(rate >= 0, "--rate must not be negative.");
        require(!time.isZero(), "--time must be above zero.");
        require(size <= MAX_SIZE, "--size must be at most " + Units.formatBytes(MAX_SIZE) + ".");
        require(lossPercent >= 0 && lossPercent < 100, "--loss must be at least 0 and below 100.");
        boolean plain = lossPercent == 0 && delay.isZero() && source == null;
        require(
                plain || (workload != Workload.LOGIN && workload != Workload.MATCH && workload != Workload.METHOD),
                workload + " takes none of --loss, --delay and --source.");
        require(workload != Workload.METHOD || !words.isEmpty(), "method needs a name; 'nexq call' lists them.");
        require(workload == Workload.METHOD || words.isEmpty(), workload + " takes no arguments.");
        require(workload == Workload.LOGIN || !once, "--once is for the login workload.");

        require(!server.isLite() || (lossPercent == 0 && source == null), "--loss and --source are for UDP only.");
        require(
                workload == Workload.LOGIN || server.config().game().rmcFormat() == Game.RmcFormat.PACKED,
                "Only login can be measured in a game with verbose RMC.");
    }

    private Load load(Destination server) {
        Game game = server.config().game();
        if (workload == Workload.LOGIN) {
            List<AccountsFile.Entry> accounts = accounts(server);
            return new PlayerLoad(
                    new PlayerLoad.Plan(connections, inFlight, rate, once ? accounts.size() : Long.MAX_VALUE),
                    new LoginAction(game, server.connector(), accounts));
        }
        if (workload == Workload.MATCH) {
            List<AccountsFile.Entry> accounts = accounts(server);
            require(
                    lobbies > 0 && accounts.size() >= lobbies + connections,
                    "match needs an account for each lobby and each client.");
            require(game.nexVersion().atLeast(3, 5) && !game.nexVersion().atLeast(3, 6), "match speaks NEX 3.5 only.");
            return new PlayerLoad(
                    new PlayerLoad.Plan(connections, inFlight, rate, Long.MAX_VALUE),
                    new MatchAction(server.connector(), accounts.subList(0, lobbies + connections), lobbies));
        }
        boolean webSocket = server.isLite();
        var plan = new Generator.Plan(
                server.address(),
                source,
                webSocket,
                webSocket ? server.tls() : null,
                connections,
                workload == Workload.IDLE ? 0 : inFlight,
                rate,
                lossPercent > 0 || !delay.isZero() ? new BadNetwork(lossPercent / 100, delay.toNanos()) : null);
        return new Generator(plan, listener -> protocol(game, Address.of(server.address()), listener));
    }

    BenchProtocol protocol(Game game, Address server, BenchProtocol.Listener listener) {
        BenchCall call = switch (workload) {
            case SLEEP -> BenchCall.sleep((int) Math.min(sleep.toMillis(), Integer.MAX_VALUE));
            case FILL -> BenchCall.fill((int) size);
            default -> BenchCall.echo((int) size, workload == Workload.ECHO_BLOCKING);
        };
        return new PrudpProtocol(game, server, call, listener);
    }

    private Load methodLoad(Destination server, ServedMethods served) {
        MethodSignature method = served.find(words.get(0));
        require(!method.oneWay(), method.name() + " has no reply, so it cannot be timed.");
        var arguments = served.arguments(method, words.subList(1, words.size()));
        List<AccountsFile.Entry> accounts = MethodAction.needLogin(method) ? accounts(server) : List.of();
        return new PlayerLoad(
                new PlayerLoad.Plan(connections, inFlight, rate, Long.MAX_VALUE),
                new MethodAction(server.connector(), accounts, connections, method, arguments));
    }

    private List<AccountsFile.Entry> accounts(Destination server) {
        List<AccountsFile.Entry> accounts = AccountsFile.load(server.config());
        require(!accounts.isEmpty(), workload + " needs a config with accounts.");
        return accounts;
    }

    private static void awaitLine() {
        try {
            int read;
            do {
                read = System.in.read();
            } while (read != '\n' && read != -1);
        } catch (IOException closed) {
            // The end of the input starts the run too.
        }
    }

    private static void require(boolean holds, String sentence) {
        if (!holds) {
            throw Failure.usage(sentence);
        }
    }

    static final class Sizes implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Units.parseBytes(text)
                    .orElseThrow(() -> new TypeConversionException("'" + text + "' is no size such as 64 or 64KiB"));
        }
    }
}
