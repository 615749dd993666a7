package org.nexq.internal.launcher.serve;

import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.process.Signals;
import org.nexq.internal.launcher.supervisor.ControlSocket;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "dev",
        description = {
            "Run the front and one worker in one JVM, for breakpoints.",
            "It reloads when a plugin's jar, the accounts or the config change."
        })
public final class DevCommand extends NexqCommand {

    @Mixin
    ConfigOptions config = new ConfigOptions();

    /** The start script acts on it, since the agent has to be there when the JVM starts. */
    @Option(names = "--debug", paramLabel = "PORT", description = "Let a debugger attach on this loopback port.")
    @Nullable
    Integer debugPort;

    @Override
    protected void run() throws InterruptedException {
        StateDirectory state = dir.create();
        try (ControlSocket control = ControlSocket.claim(state)) {
            WorkerSlot.deleteAbandoned(state);
            Generation first = Generation.first(source(), state);
            Logging.setup("dev", first.config());
            Logging.openFile(first.config(), false);
            DevServer server = new DevServer(this::source, state, first);
            Signals.onStop(server::stop);
            Signals.on("HUP", server::reload);
            control.serve(request -> answer(request, server));
            try {
                server.run();
            } finally {
                server.current().cleanUp(state);
            }
        }
    }

    /**
     * One worker runs all plugins, also those that only a pool switches on, and a handler that stands at a breakpoint
     * is neither late nor frozen.
     */
    private ConfigSource source() {
        ConfigSource source = config.source()
                .withDefaults("workers.call-timeout=1h", "workers.freeze-timeout=1h")
                .with("pools={}");
        Config pooled = config.load();
        if (!pooled.python().isEmpty()) {
            throw Failure.usage("nexq dev runs no Python script; use nexq run, or add --set python={}.");
        }
        for (GameConfig game : pooled.hosted()) {
            List<String> switchedOn = pooled.pooledPlugins(game)
                    .filter(name -> !game.plugins().contains(name)
                            && Files.exists(Installation.stockPlugins().resolve(name + ".jar")))
                    .toList();
            if (!switchedOn.isEmpty()) {
                source = source.with(game.key("plugins") + "="
                        + Stream.concat(game.plugins().stream(), switchedOn.stream())
                                .toList());
            }
        }
        return source;
    }

    private static CompletableFuture<?> answer(ControlRequest request, DevServer server) {
        if (request instanceof ControlRequest.Reload) {
            return server.reload();
        } else if (request instanceof ControlRequest.Stop) {
            server.stop();
            return new CompletableFuture<>();
        }
        return server.current()
                .answer(
                        request,
                        true,
                        request instanceof ControlRequest.Restart
                                ? "nexq dev cannot replace its front; stop it and start it again."
                                : "nexq dev has one worker; use nexq run for more.");
    }
}
