package org.nexq.internal.launcher.monitor;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ConnectionList;
import org.nexq.internal.control.FrontRequest;
import org.nexq.internal.control.JsonLines;
import org.nexq.internal.launcher.commands.RunningServer;
import org.nexq.internal.launcher.options.DirOption;
import org.nexq.internal.launcher.options.Unsigned;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "connections", description = "List this node's connections, oldest first.")
public final class ConnectionsCommand implements Callable<Integer> {
    private static final int MAX_LIMIT = 10_000;

    @Mixin
    DirOption dir = new DirOption();

    @Option(names = "--player", paramLabel = "PID", converter = Unsigned.class, description = "Only this player's.")
    @Nullable
    Long pid;

    @Option(names = "--limit", paramLabel = "N", description = "List at most N, up to 10000 (default: 100).")
    int limit = 100;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    record Report(int total, List<Row> connections) {}

    /** A connection's id is text, because in a cluster it is too large for the numbers of JavaScript and jq. */
    record Row(
            String connection,
            long rvConnectionId,
            BigInteger pid,
            String endpoint,
            String address,
            long ageMs,
            long calls,
            int waiting,
            @Nullable Double roundTripMs) {
        static Row of(ConnectionList.Row row) {
            return new Row(
                    Long.toString(row.connection()),
                    row.clientId(),
                    new BigInteger(Long.toUnsignedString(row.pid())),
                    row.endpoint().name().toLowerCase(Locale.ROOT),
                    row.address(),
                    row.ageMs(),
                    row.calls(),
                    row.waiting(),
                    row.roundTripNs() > 0 ? row.roundTripNs() / 1e6 : null);
        }
    }

    @Override
    public Integer call() {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Failure.usage("--limit must be from 1 to " + MAX_LIMIT + ".");
        }
        ConnectionList list = new RunningServer(dir.existing())
                .askFront(new FrontRequest.Connections(pid, limit), ConnectionList.class);
        Report report = new Report(
                list.total(), list.connections().stream().map(Row::of).toList());
        if (json) {
            System.out.writeBytes(JsonLines.line(report));
            System.out.flush();
        } else {
            print(report);
        }
        return 0;
    }

    private static void print(Report report) {
        if (report.total() == 0) {
            System.out.println("No connections.");
            return;
        }
        Table table = new Table(
                "CONNECTION", "RV ID", "PID", "<ENDPOINT", "<ADDRESS", "AGE", "CALLS", "WAITING", "ROUND TRIP");
        for (Row row : report.connections()) {
            table.add(
                    Line.Tone.PLAIN,
                    row.connection(),
                    row.rvConnectionId(),
                    row.pid().signum() == 0 ? "-" : row.pid(),
                    row.endpoint(),
                    row.address(),
                    Figures.age(row.ageMs()),
                    row.calls(),
                    row.waiting(),
                    Figures.millis(row.roundTripMs()));
        }
        table.lines().forEach(line -> System.out.println(line.text()));
        int more = report.total() - report.connections().size();
        if (more > 0) {
            System.out.println("... and " + more + " more; raise --limit, or name a --player.");
        }
    }
}
