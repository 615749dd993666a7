package org.nexq.internal.launcher.operate;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.Action;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.options.Unsigned;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "kick",
        description = {
            "Disconnect a player, or one connection, on any node and in one game or all.",
            "The player's tickets stop working, but they may log in again."
        })
public final class KickCommand extends NexqCommand {
    @Mixin
    GameOption game = new GameOption();

    @Parameters(arity = "0..1", paramLabel = "PID", converter = Unsigned.class, description = "The player.")
    @Nullable
    Long pid;

    @Option(
            names = "--connection",
            paramLabel = "ID",
            converter = Unsigned.class,
            description = "One connection, from the first column of 'nexq connections'.")
    @Nullable
    Long connection;

    @Override
    protected void run() {
        if ((pid == null) == (connection == null)) {
            throw Failure.usage("Name either a player's pid or a --connection.");
        }
        String name = game.orAll(server());
        int closed = server().askFront(
                        new ControlRequest.Kick(name.isEmpty() ? null : name, pid, connection), Integer.class);
        if (closed == 0) {
            throw Failure.runtime(
                    pid == null
                            ? "There is no such connection."
                            : "Player " + Long.toUnsignedString(pid)
                                    + " is not online. Any ticket that they held is revoked.");
        }
        server().audit(
                        pid == null
                                ? Action.command(name, "kick --connection " + connection)
                                : Action.of(name, pid, "kicked", Map.of("player", Long.toUnsignedString(pid))));
        System.out.println("Closed " + closed + (closed == 1 ? " connection." : " connections."));
    }
}
