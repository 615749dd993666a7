package org.nexq.internal.launcher.supervisor;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.config.PythonConfig;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.AccountChanges;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.process.StateDirectory;

/** The processes that run from one snapshot. Each reload or restart makes the next. */
public final class Generation {
    private static final String DIRECTORY = "generations";
    private static final String DRAFT = "first-generation";

    private final int number;
    private final Snapshot snapshot;
    private final Map<String, ByteBuffer> frontFiles;
    private final List<ControlRequest.Revoke> revocations;
    private final Path command;
    private final Map<String, String> environment;
    private @Nullable Binaries binaries;
    private final CompletableFuture<Boolean> replaced = new CompletableFuture<>();

    private Generation(
            int number,
            Snapshot snapshot,
            Map<String, ByteBuffer> frontFiles,
            List<ControlRequest.Revoke> revocations,
            Path command,
            Map<String, String> environment) {
        this.command = command;
        this.environment = environment;
        this.number = number;
        this.snapshot = snapshot;
        this.frontFiles = frontFiles;
        this.revocations = revocations;
    }

    /** Takes the first snapshot, and removes those of an earlier run. The caller holds the server's lock. */
    public static Generation first(ConfigSource source, StateDirectory state) {
        Optional<Path> lastFile = lastSource(state).map(ConfigSource::file).filter(Files::exists);
        if (source.file() == null && lastFile.isPresent()) {
            throw Failure.usage("There is no nexq.yaml here, and the demo would run on the state of " + lastFile.get()
                    + "; name that file with --config, or another state directory with --dir.");
        }
        deleteAccounts(state);
        // The old snapshots go last, so that a failed start does not make the directory forget its config.
        Snapshot draft = Snapshot.take(source, state.subdirectory(DRAFT), System.getenv());
        try {
            Map<String, ByteBuffer> frontFiles = RestartKeys.readFiles(draft.config());
            FileTrees.delete(state.root().resolve(DIRECTORY));
            state.subdirectory(DIRECTORY);
            Path directory = Files.move(draft.directory(), directory(state, 1));
            return new Generation(
                    1,
                    new Snapshot(directory, draft.config()),
                    frontFiles,
                    List.of(),
                    Installation.command(),
                    System.getenv());
        } catch (IOException e) {
            throw Failure.runtime("Cannot write to " + state, e);
        } finally {
            Snapshot.delete(draft.directory());
        }
    }

    /** Returns the generation that serves, for a supervisor that has just been upgraded. */
    public static Generation serving(StateDirectory state, int number) {
        Snapshot snapshot = Snapshot.open(directory(state, number), List.of(), System.getenv());
        return new Generation(
                number,
                snapshot,
                RestartKeys.readFiles(snapshot.config()),
                List.of(),
                Installation.command(),
                System.getenv());
    }

    /** Returns the newest snapshot of the server that last ran in a directory. */
    public static Snapshot latest(StateDirectory state) {
        return newest(state)
                .map(directory -> Snapshot.open(directory, List.of(), System.getenv()))
                .orElseThrow(() -> Failure.runtime("Cannot find the config of a server in " + state + "."));
    }

    /** Returns where the server that last ran in a directory had its config from. */
    public static Optional<ConfigSource> lastSource(StateDirectory state) {
        try {
            return newest(state).map(Snapshot::sourceOf);
        } catch (Failure halfWritten) {
            return Optional.empty();
        }
    }

    /** Takes a snapshot of the files as they are now, or throws a {@link Failure} that names a mistake in them. */
    public Generation successor(int number, ConfigSource source, StateDirectory state) {
        return successor(number, source, state, command, Map.of());
    }

    /** The same, for another installation and with some variables changed. */
    Generation successor(
            int number, ConfigSource source, StateDirectory state, Path nextCommand, Map<String, String> variables) {
        Path directory = directory(state, number);
        Map<String, String> nextEnvironment = new HashMap<>(environment);
        nextEnvironment.putAll(variables);
        try {
            Snapshot next = Snapshot.take(source, directory, nextEnvironment);
            if (!Objects.equals(config().dir(), next.config().dir())) {
                throw Failure.usage("The config has a change to dir; stop the server and start it again.");
            }
            return new Generation(
                    number,
                    next,
                    RestartKeys.readFiles(next.config()),
                    AccountChanges.between(snapshot.directory(), next),
                    nextCommand,
                    nextEnvironment);
        } catch (Failure e) {
            Snapshot.delete(directory);
            throw e;
        }
    }

    /** Names what a successor changes that takes a new front. */
    Optional<String> frontChangeIn(Generation next) {
        return RestartKeys.changeIn(config(), next.config())
                .or(() -> RestartKeys.changeIn(frontFiles, next.frontFiles));
    }

    /** Refuses a successor that takes a new front. */
    public void requireSameFront(Generation next) {
        frontChangeIn(next).ifPresent(change -> {
            throw RestartKeys.refusal(change);
        });
    }

    /** Whether a pool is a script with state, and a successor has the same script for the same game and methods. */
    boolean hasSameScriptAs(Generation next, String pool) {
        PythonConfig script = config().python().get(pool);
        PythonConfig successor = next.config().python().get(pool);
        return script != null
                && successor != null
                && !script.stateless()
                && !successor.stateless()
                && inputsOf(pool, script).equals(next.inputsOf(pool, successor));
    }

    private List<Object> inputsOf(String pool, PythonConfig script) {
        GameConfig game =
                config().hosted().stream().filter(script::serves).findAny().orElseThrow();
        return List.of(
                script.script(),
                script.interpreter(),
                snapshot.imageOf(pool, script),
                config().identityOf(game),
                RestartPlan.withoutLimits(game.game()),
                game.methods());
    }

    /**
     * Returns its installation as it was at the first call, which the supervisor makes when it takes the generation on.
     * {@code dev} and a lone front start no children, so they never read it.
     */
    Binaries binaries() {
        if (binaries == null) {
            binaries = Binaries.at(command);
        }
        return binaries;
    }

    Map<String, String> environment() {
        return environment;
    }

    @Nullable
    ByteBuffer frontFile(String key) {
        return frontFiles.get(key);
    }

    /** What the front must be told about the accounts that the previous generation had. */
    public List<ControlRequest.Revoke> revocations() {
        return revocations;
    }

    /** Notes that a successor serves. */
    public void markReplaced() {
        replaced.complete(true);
    }

    /** Answers a request for the serving generation with this one. Any other request fails with the given sentence. */
    public CompletableFuture<?> answer(ControlRequest request, boolean reloads, String refusal) {
        if (request instanceof ControlRequest.AwaitReload wait) {
            return wait.generation() == number ? replaced : CompletableFuture.completedFuture(true);
        }
        return request instanceof ControlRequest.GetServing
                ? CompletableFuture.completedFuture(new ServingGeneration(number, reloads, environment))
                : CompletableFuture.failedFuture(Failure.runtime(refusal));
    }

    /** Deletes all that a stopped server's snapshots hold, but for the config and plugins that {@code trace} needs. */
    public void cleanUp(StateDirectory state) {
        directories(state).stream()
                .filter(directory -> !directory.equals(snapshot.directory()))
                .forEach(Snapshot::delete);
        deleteAccounts(state);
    }

    public int number() {
        return number;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public Config config() {
        return snapshot.config();
    }

    PoolConfig pool(String name) {
        return Objects.requireNonNull(config().pools().get(name));
    }

    static Path directory(StateDirectory state, int number) {
        return state.root().resolve(DIRECTORY).resolve(Integer.toString(number));
    }

    private static void deleteAccounts(StateDirectory state) {
        directories(state).stream().map(Snapshot::accountsIn).forEach(Snapshot::delete);
    }

    private static Optional<Path> newest(StateDirectory state) {
        return directories(state).stream().reduce((older, newer) -> newer);
    }

    private static List<Path> directories(StateDirectory state) {
        return FileTrees.numbered(state.root().resolve(DIRECTORY));
    }
}
