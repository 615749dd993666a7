package org.nexq.internal.launcher.commands;

import java.util.concurrent.Callable;
import org.nexq.internal.launcher.options.DirOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "stop", description = "Stop the server cleanly, and wait until all its processes have ended.")
public final class StopCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Override
    public Integer call() {
        new RunningServer(dir.existing()).stop();
        System.out.println("Stopped.");
        return 0;
    }
}
