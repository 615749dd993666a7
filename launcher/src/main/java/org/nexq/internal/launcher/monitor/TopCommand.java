package org.nexq.internal.launcher.monitor;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.nexq.internal.control.FrontRequest;
import org.nexq.internal.control.FrontStatus;
import org.nexq.internal.front.admin.Window;
import org.nexq.internal.launcher.commands.RunningServer;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.options.Times;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Show a live table of the pools, their workers and the busiest methods.",
            "Ctrl-C ends it. When the output is not a terminal, it prints one table and exits."
        })
public final class TopCommand implements Callable<Integer> {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    @Mixin
    DirOption dir = new DirOption();

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The time between tables (default: 1s).")
    Duration interval = Duration.ofSeconds(1);

    @Option(names = "--once", description = "Print one table, measured over one interval, and exit.")
    boolean once;

    private final Window window = new Window();

    @Override
    public Integer call() throws InterruptedException {
        if (interval.compareTo(SHORTEST_INTERVAL) < 0) {
            throw Failure.usage("--interval must be a time of 100ms or more, such as 2s.");
        }
        long pauseMs = interval.toMillis();
        RunningServer server = new RunningServer(dir.existing());
        frame(server); // Rates need an earlier snapshot.
        if (once || !Screen.isAvailable()) {
            Thread.sleep(pauseMs);
            frame(server).forEach(line -> System.out.println(line.text()));
            return 0;
        }
        Screen screen = new Screen();
        screen.draw(List.of(new Line(Line.Tone.PLAIN, "Measuring...")));
        while (true) {
            Thread.sleep(pauseMs);
            try {
                screen.draw(frame(server));
            } catch (Failure e) {
                // The front may be restarting.
                screen.draw(List.of(new Line(Line.Tone.ALARM, e.sentence())));
            }
        }
    }

    private List<Line> frame(RunningServer server) {
        FrontStatus status = server.askFront(new FrontRequest.Status(true), FrontStatus.class);
        return TopReport.lines(status, window.advance(status));
    }
}
