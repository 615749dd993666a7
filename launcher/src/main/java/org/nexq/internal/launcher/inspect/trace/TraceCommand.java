package org.nexq.internal.launcher.inspect.trace;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.options.Times;
import org.nexq.internal.launcher.options.Unsigned;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.recording.CallFile;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.model.ResultCode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code nexq trace}. */
@Command(
        name = "trace",
        description = "Show recent calls with their replies and pushes, or follow new ones.",
        sortOptions = false)
public final class TraceCommand extends NexqCommand {
    /** No writer knows of a trace, so none can wake it. */
    private static final long POLL_MS = 50;

    @Mixin
    GameOption game = new GameOption();

    @Option(
            names = {"-f", "--follow"},
            description = "Show new calls as they end, until Ctrl-C.")
    boolean follow;

    @Option(
            names = "--player",
            converter = Unsigned.class,
            paramLabel = "PID",
            split = ",",
            description = "Only these players' logins, calls and events, and pushes to them.")
    List<Long> players = new ArrayList<>();

    @Option(
            names = "--method",
            paramLabel = "NAME",
            split = ",",
            description = "Only these methods: Greeter.Greet, Greeter, Greet, 150:1 or 150.")
    List<String> methods = new ArrayList<>();

    @Option(
            names = "--error",
            paramLabel = "CODE",
            arity = "0..1",
            split = ",",
            description = "Only failures and refusals, or only those with these codes, such as Core::Exception.")
    @Nullable
    List<String> errors;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Times.class,
            description = "Only what ended in this last while, such as 30s or 5m.")
    @Nullable
    Duration since;

    @Option(
            names = "--slower-than",
            paramLabel = "TIME",
            converter = Times.class,
            description = "Only what took longer than this, with its wait in the front, or still runs.")
    Duration slowerThan = Duration.ZERO;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Only the last N matches so far.")
    @Nullable
    Integer last;

    @Option(names = "--json", description = "Print one JSON object a line.")
    boolean json;

    @Option(names = "--reveal", description = "Show all bytes as hex, also those that might hold a secret.")
    boolean reveal;

    @Option(
            names = "--save",
            paramLabel = "FILE",
            description = "Also write the matching calls to a new file, for the test kit to replay.")
    @Nullable
    Path save;

    @Override
    protected void run() throws IOException, InterruptedException {
        if (last != null && last < 0) {
            throw Failure.usage("--last must not be negative.");
        }
        Instant from = from();
        List<ResultCode> codes = errorCodes();
        StateDirectory state = dir.existing();
        if (!Files.isDirectory(state.root().resolve("lanes"))) {
            throw Failure.runtime("No server has run in " + state + ", so there is nothing to trace.");
        }
        List<String> games = gamesOf(state);
        Optional<String> only = game.among(games);
        if (save != null && games.size() > 1 && only.isEmpty()) {
            throw Failure.usage("--save needs --game, since a test runs one game.");
        }
        try (TracedPlugins plugins = new TracedPlugins(() -> loadPlugins(state, only))) {
            methods.forEach(plugins::requireKnown);
            Decoder decoder = new Decoder(plugins::hostOf, reveal);
            trace(state, plugins, new Filter(decoder, from, slowerThan, only, players, methods, errors != null, codes));
        }
    }

    private void trace(StateDirectory state, TracedPlugins plugins, Filter filter)
            throws IOException, InterruptedException {
        Decoder decoder = filter.decoder();
        try (TraceReader history = new TraceReader(state.lanes(), new RunningServer(state)::isRunning);
                CallFile file = save == null ? null : createFile(save)) {
            CallSaver saver = file == null ? null : new CallSaver(decoder, file, players);
            Output output = new Output(decoder, json, saver);
            search(history, filter, output);
            while (output.flush() && follow) {
                Thread.sleep(POLL_MS);
                if (history.refresh()) {
                    plugins.refresh();
                }
                copy(history, history.nowNs(), filter.atAnyTime(), output::add);
            }
            if (saver != null) {
                System.err.println("Calls saved to " + save + ": " + saver.saved());
            }
        }
    }

    /** Shows what has ended by now. A busy server may write faster than this reads, so "now" is fixed first. */
    private void search(TraceReader history, Filter filter, Output output) throws IOException {
        Deque<Exchange> newest = new ArrayDeque<>();
        Integer most = last;
        Predicate<Exchange> sink = most == null ? output::add : exchange -> keep(newest, most, exchange);
        history.refresh();
        if (copy(history, history.nowNs(), filter, sink) && !follow) {
            history.finish();
            copy(history, Long.MAX_VALUE, filter, sink);
        }
        newest.forEach(output::add);
    }

    /** Passes on the matches up to the first exchange that ends after a time. False once the sink has had enough. */
    private boolean copy(TraceReader history, long untilNs, Filter filter, Predicate<Exchange> sink)
            throws IOException {
        for (Exchange exchange = history.next(untilNs); exchange != null; exchange = history.next(untilNs)) {
            if (filter.accepts(exchange) && !sink.test(exchange)) {
                return false;
            }
        }
        if (history.missedSome()) {
            Output.warn("Some calls were deleted before they could be shown; raise queue.history-bytes.");
        }
        return true;
    }

    private static boolean keep(Deque<Exchange> newest, int most, Exchange exchange) {
        newest.add(exchange);
        if (newest.size() > most) {
            newest.remove();
        }
        return true;
    }

    /** The server's own copies of its config and jars, so that a trace needs nothing but the state directory. */
    private static LoadedPlugins loadPlugins(StateDirectory state, Optional<String> only) {
        // The server has logged what these plugins have to say at set-up.
        Logging.setLevel("root", "error");
        return new RunningServer(state)
                .snapshot()
                .inspectPlugins(each -> only.isEmpty() || only.get().equals(each.name()));
    }

    /** A config that cannot be read leaves the calls undecoded, and the decoder says why. */
    private static List<String> gamesOf(StateDirectory state) {
        try {
            return List.copyOf(
                    new RunningServer(state).snapshot().config().games().keySet());
        } catch (Failure e) {
            return List.of();
        }
    }

    private Instant from() {
        if (since == null) {
            return follow && last == null ? Instant.now() : Instant.MIN;
        }
        return Instant.now().minus(since);
    }

    private List<ResultCode> errorCodes() {
        try {
            return errors == null
                    ? List.of()
                    : errors.stream()
                            .filter(name -> !name.isEmpty())
                            .map(TraceCommand::parseCode)
                            .toList();
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--error needs a code such as Core::Exception or 0x80010005: " + e.getMessage() + ".");
        }
    }

    private static ResultCode parseCode(String text) {
        return text.startsWith("0x")
                ? new ResultCode(Integer.parseUnsignedInt(text.substring(2), 16) | Integer.MIN_VALUE)
                : ResultCode.named(text);
    }

    private static CallFile createFile(Path file) {
        try {
            return CallFile.create(file);
        } catch (FileAlreadyExistsException e) {
            throw Failure.usage(file + " exists already; name a new file.");
        } catch (IOException e) {
            throw Failure.runtime("Cannot write to " + file, e);
        }
    }
}
