package org.nexq.internal.launcher.commands;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.PoolConfig;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.supervisor.Overview;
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
        server.overview().ifPresent(overview -> check(request, overview.pools()));
        System.out.println(server.order(request));
        return 0;
    }

    private static void check(Request.Scale request, List<Overview.Pool> pools) {
        List<String> names = pools.stream().map(Overview.Pool::name).toList();
        if (!names.contains(request.pool())) {
            throw Failure.usage(
                    "There is no pool " + request.pool() + "; the server has " + String.join(", ", names) + ".");
        }
        if (pools.get(names.indexOf(request.pool())).exclusive() && request.size() != null && request.size() > 1) {
            throw Failure.usage("The pool " + request.pool() + " is exclusive, so it has one worker at most.");
        }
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
