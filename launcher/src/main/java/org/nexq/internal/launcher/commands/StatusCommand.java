package org.nexq.internal.launcher.commands;

import java.util.concurrent.Callable;
import org.nexq.internal.control.JsonLines;
import org.nexq.internal.launcher.options.DirOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the front, the pools and their workers.")
public final class StatusCommand implements Callable<Integer> {
    @Mixin
    DirOption dir = new DirOption();

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Integer call() {
        var server = new RunningServer(dir.existing());
        StatusReport report = StatusReport.of(server.status(), server.overview().orElse(null));
        if (json) {
            System.out.writeBytes(JsonLines.line(report));
        } else {
            System.out.print(report.text());
        }
        System.out.flush();
        return 0;
    }
}
