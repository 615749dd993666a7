package org.nexq.internal.launcher.commands;

import java.util.concurrent.Callable;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.supervisor.Request;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reload",
        description = {
            "Replace the workers with ones that load the current plugins, accounts and settings.",
            "No player is disconnected. If the new workers fail to start, the old ones stay."
        })
public final class ReloadCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Override
    public Integer call() {
        System.out.println(new RunningServer(dir.existing()).order(new Request.Reload()));
        return 0;
    }
}
