package org.nexq.internal.launcher.operate;

import java.util.List;
import org.nexq.internal.config.ConfigValues;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.supervisor.ServingGeneration;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;

@Command(
        name = "reload",
        description = {
            "Replace the workers with ones that load the current plugins, accounts and settings.",
            "It replaces the front too if a change needs that, and needs --yes if that would disconnect players.",
            "If it fails, the old processes stay."
        })
public final class ReloadCommand extends DeployCommand {
    @Override
    ControlRequest request(ServingGeneration serving, ConfigSource source) {
        requireSameEnvironment(serving, source);
        return new ControlRequest.Reload(yes);
    }

    /** A server keeps the environment that it started with, whereas systemd gives this command the present one. */
    private static void requireSameEnvironment(ServingGeneration serving, ConfigSource source) {
        List<String> keys;
        try {

            keys = ConfigValues.differences(
                    source.load(serving.environment()), source.load(serving.ownEnvironmentFirst()));
        } catch (Failure e) {
            return; // The server finds a mistake in the config too, and logs it.
        }
        if (!keys.isEmpty()) {
            throw Failure.runtime("This command's environment changes " + String.join(", ", keys)
                    + ", which only nexq restart applies; to reload with the server's values, unset the variable.");
        }
    }
}
