package org.nexq.internal.launcher.serve;

import java.util.concurrent.CompletableFuture;
import org.nexq.internal.config.Config;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.front.Front;
import org.nexq.internal.launcher.process.Signals;
import org.nexq.internal.launcher.supervisor.ControlSocket;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.process.Threads;
import picocli.CommandLine.Command;

@Command(
        name = "front",
        description = {
            "Run the front alone, for systemd or a container.",
            "Prints a line that starts with 'ready' once every pool has a worker."
        })
public final class FrontCommand extends ServingCommand {

    @Override
    protected void run() {
        var stop = new CompletableFuture<Void>();
        Signals.onStop(() -> stop.complete(null));
        StateDirectory state = dir.create();
        try (ControlSocket control = ControlSocket.claim(state)) {
            WorkerSlot.deleteAbandoned(state);
            Generation only = Generation.first(source(), state);
            try {
                serve(only, state, control, stop);
            } finally {
                only.cleanUp(state);
            }
        }
    }

    private static void serve(
            Generation only, StateDirectory state, ControlSocket control, CompletableFuture<Void> stop) {
        Config config = only.config();
        Logging.setup("front", config);
        Logging.openFile(config, true);
        Front front = Front.open(config, state);
        stop.thenRun(front::stop);
        control.serve(request -> {
            if (request instanceof ControlRequest.Stop) {
                stop.complete(null);
                return new CompletableFuture<>();
            }
            return only.answer(
                    request,
                    false,
                    request instanceof ControlRequest.Restart
                            ? "This front runs without a supervisor, so it cannot be replaced under its players; stop it and start it again."
                            : "This front runs without a supervisor, so its workers are yours to start and stop.");
        });
        Threads.startDaemon("ready", () -> announceWhenReady(config, state));
        front.run();
    }

    private static void announceWhenReady(Config config, StateDirectory state) {
        try {
            while (!new RunningServer(state).status().front().ready()) {
                Thread.sleep(200);
            }
            ReadyLine.print(config);
        } catch (Failure | InterruptedException e) {
            // It stopped before it had its workers.
        }
    }
}
