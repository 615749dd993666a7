package org.nexq.internal.launcher.commands;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.process.Signals;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.worker.Worker;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "worker",
        description = {
            "Run one worker, for systemd or a container, or to add to a running server.",
            "It waits for the front and ends with it. On SIGTERM it finishes its calls and leaves."
        })
public final class WorkerCommand implements Callable<Integer> {
    /** The generation that reloads leave alone. */
    private static final int BY_HAND = 0;

    @Mixin
    DirOption dir = new DirOption();

    @Mixin
    ServerOptions options = new ServerOptions();

    @Option(names = "--pool", paramLabel = "NAME", description = "The pool to join (default: default).")
    String pool = PoolConfig.DEFAULT;

    private final CompletableFuture<Void> stop = new CompletableFuture<>();

    @Override
    public Integer call() {
        Signals.onStop(() -> stop.complete(null));
        StateDirectory state = dir.create();
        // It takes the first free place for its snapshot, so that a killed worker's is soon written over.
        for (int place = 1; ; place++) {
            Optional<RoleLock> lock = state.tryLock("worker-" + place);
            if (lock.isPresent()) {
                Path directory = state.subdirectory("workers").resolve(Integer.toString(place));
                try {
                    serve(Snapshot.take(options.source(), directory), state);
                    return 0;
                } finally {
                    Snapshot.delete(directory);
                    lock.get().close();
                }
            }
        }
    }

    private void serve(Snapshot snapshot, StateDirectory state) {
        Config config = snapshot.config();
        Logging.setup("worker-" + ProcessHandle.current().pid(), config);
        Logging.openFile(config, true);
        try {
            Worker worker = Worker.open(config, state, snapshot.workerOptions(pool, BY_HAND, false));
            worker.reportErrors();
            stop.thenRun(worker::stop);
            worker.run();
        } catch (Failure e) {
            throw snapshot.blameOriginals(e);
        }
    }
}
