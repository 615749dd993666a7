package org.nexq.internal.launcher.operate;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.supervisor.ServingGeneration;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;

@Command(
        name = "restart",
        description = {
            "Replace the front and the workers, with no player disconnected.",
            "Run from another installation, it upgrades to that one. If it fails, the old processes stay."
        })
public final class RestartCommand extends DeployCommand {
    @Override
    ControlRequest request(ServingGeneration serving, ConfigSource source) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        try {
            variables.keySet().retainAll(source.variables());
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the config " + source.file(), e);
        }
        return new ControlRequest.Restart(yes, Installation.command().toString(), variables);
    }
}
