package org.nexq.internal.launcher.commands;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.supervisor.Request;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scale",
        description = {
            "Fix the size of a pool, or hand it back to the autoscaler.",
            "Returns when that many workers are ready and the rest have gone."
        })
public final class ScaleCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Option(names = "--pool", paramLabel = "NAME", description = "The pool (default: default).")
    String pool = PoolConfig.DEFAULT;

    @Parameters(paramLabel = "N|auto", description = "A number of workers, which may lie outside min and max, or auto.")
    String size = "";

    @Override
    public Integer call() {
        var request = new Request.Scale(pool, fixedSize());
        var server = new RunningServer(dir.existing());
        server.overview().ifPresent(overview -> request.check(overview.pools()));
        System.out.println(server.order(request));
        return 0;
    }

    private @Nullable Integer fixedSize() {
        if (size.equalsIgnoreCase("auto")) {
            return null;
        }
        if (!size.matches("\\d{1,9}") || Integer.parseInt(size) > PoolConfig.MAX_WORKERS) {
            throw Failure.usage(
                    "The size must be auto or a number from 0 to " + PoolConfig.MAX_WORKERS + ", not '" + size + "'.");
        }
        return Integer.valueOf(size);
    }
}
