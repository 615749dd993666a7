package org.nexq.internal.launcher.operate;

import java.time.Duration;
import java.util.List;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.options.Times;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.Activity;
import org.nexq.internal.status.ActivityWindow;
import org.nexq.internal.status.FrontStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "top",
        description = {
            "Show a live table of the pools, their workers and the busiest methods.",
            "Ctrl-C ends it. When the output is not a terminal, it prints one table and exits."
        })
public final class TopCommand extends NexqCommand {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);
    private static final Duration LONGEST_MEASURE = Duration.ofSeconds(3);

    @Mixin
    GameOption game = new GameOption();

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            converter = Times.class,
            description = "The time between tables (default: 1s).")
    Duration interval = Duration.ofSeconds(1);

    @Option(
            names = "--once",
            description = "Print one table, measured over one interval or until a call has ended, and exit.")
    boolean once;

    private final ActivityWindow window = new ActivityWindow();

    @Override
    protected void run() throws InterruptedException {
        if (interval.compareTo(SHORTEST_INTERVAL) < 0) {
            throw Failure.usage("--interval must be a time of 100ms or more, such as 2s.");
        }
        long pauseMs = interval.toMillis();
        FrontStatus first = status();
        window.advance(first); // Rates need an earlier snapshot.
        if (once || !Screen.isAvailable()) {
            frame(measureFrom(first)).forEach(line -> System.out.println(line.text()));
            return;
        }
        Screen screen = new Screen();
        screen.draw(List.of(new ScreenLine(ScreenLine.Tone.PLAIN, "Measuring...")));
        while (true) {
            Thread.sleep(pauseMs);
            try {
                screen.draw(frame(status()));
            } catch (Failure e) {
                // The front may be restarting.
                screen.draw(List.of(new ScreenLine(ScreenLine.Tone.ALARM, e.sentence())));
            }
        }
    }

    /** Calls that take longer than the interval would show as none, so this waits a while for one of them to end. */
    private FrontStatus measureFrom(FrontStatus first) throws InterruptedException {
        while (true) {
            Thread.sleep(interval.toMillis());
            FrontStatus now = status();
            if (Activity.between(first, now).totals().callRate() > 0
                    || now.methods().stream().allMatch(method -> method.pending() == 0)
                    || now.front().pid() != first.front().pid()
                    || now.front().uptimeMs() - first.front().uptimeMs() >= LONGEST_MEASURE.toMillis()) {
                return now;
            }
        }
    }

    private FrontStatus status() {
        return game.narrow(server().askFront(new ControlRequest.Status(true), FrontStatus.class));
    }

    private List<ScreenLine> frame(FrontStatus status) {
        return TopReport.lines(status, window.advance(status));
    }
}
