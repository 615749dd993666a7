package org.nexq.internal.launcher.operate;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.nexq.internal.control.Action;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.supervisor.ServingGeneration;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What {@code reload} and {@code restart} share. */
abstract class DeployCommand extends NexqCommand {
    @Mixin
    GameOption game = new GameOption();

    @Option(names = "--yes", description = "Go on even if some players cannot be kept connected.")
    boolean yes;

    @Spec
    CommandSpec spec = CommandSpec.create();

    abstract ControlRequest request(ServingGeneration serving, ConfigSource source);

    @Override
    protected final void run() {
        // The processes serve all games, so the name is only checked.
        game.on(server());
        StateDirectory state = dir.existing();
        ServingGeneration serving = server().requireServing();
        ConfigSource source = serving.source(state);
        Path named = spec.findOption("--config").getValue();
        if (named != null && !new ConfigSource(named, List.of()).hasSameFileAs(source)) {
            throw Failure.usage("The server runs from " + Objects.toString(source.file(), "the demo's config")
                    + ", and a " + spec.name() + " reads that again; to change to " + named
                    + ", stop the server and start it again.");
        }
        System.out.println(server().send(request(serving, source)));
        server().audit(Action.command("", spec.name()));
    }
}
