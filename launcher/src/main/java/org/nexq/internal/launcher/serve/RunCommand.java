package org.nexq.internal.launcher.serve;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Signals;
import org.nexq.internal.launcher.process.Snapshot;
import org.nexq.internal.launcher.supervisor.ControlSocket;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.launcher.supervisor.Supervisor;
import org.nexq.internal.launcher.supervisor.SupervisorUpgrade;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Run the server in the foreground: supervisor, front and workers.",
            "Prints a line that starts with 'ready' once calls are served. SIGTERM or Ctrl-C stops it, SIGHUP reloads it."
        })
public final class RunCommand extends ServingCommand {

    /** A supervisor gives it to itself when it upgrades. */
    @Option(names = "--resume", hidden = true)
    @Nullable
    String resume;

    @Override
    protected void run() throws IOException, InterruptedException {
        if (resume != null) {
            StateDirectory state = dir.existing();
            SupervisorUpgrade passed = SupervisorUpgrade.parse(resume);
            try (ControlSocket control = ControlSocket.resume(state)) {
                Generation serving = Generation.serving(state, passed.generation());
                Supervisor supervisor =
                        supervisor(Snapshot.sourceOf(serving.snapshot().directory()), state, control, serving);
                supervisor.inherit(passed);
                supervisor.run(() -> {});
            }
            return;
        }
        ConfigSource source = source();
        StateDirectory state = dir.create();
        try (ControlSocket control = ControlSocket.claim(state)) {
            WorkerSlot.deleteAbandoned(state);
            Generation first = Generation.first(source, state);
            supervisor(source, state, control, first).run(() -> ReadyLine.print(first.config()));
        }
    }

    private static Supervisor supervisor(
            ConfigSource source, StateDirectory state, ControlSocket control, Generation generation) {
        Logging.setup("supervisor", generation.config());
        Logging.openFile(generation.config(), false);
        Supervisor supervisor = new Supervisor(source, state, control, generation);
        Signals.onStop(() -> supervisor.submit(new ControlRequest.Stop()));
        Signals.on("HUP", () -> supervisor.submit(new ControlRequest.Reload(false)));
        control.serve(supervisor::submit);
        return supervisor;
    }
}
