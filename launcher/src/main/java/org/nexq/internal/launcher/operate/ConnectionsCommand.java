package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.options.Unsigned;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.ConnectionList;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "connections", description = "List this node's connections, oldest first.")
public final class ConnectionsCommand extends NexqCommand {
    private static final int MAX_LIMIT = 10_000;

    @Mixin
    GameOption game = new GameOption();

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
            @JsonInclude(JsonInclude.Include.NON_EMPTY) String game,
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
                    row.game(),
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
    protected void run() {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Failure.usage("--limit must be from 1 to " + MAX_LIMIT + ".");
        }
        ConnectionList list = server().askFront(
                        new ControlRequest.Connections(game.on(server()).orElse(null), pid, limit),
                        ConnectionList.class);
        Report report = new Report(
                list.total(), list.connections().stream().map(Row::of).toList());
        if (json) {
            System.out.writeBytes(ControlProtocol.line(report));
        } else {
            print(report);
        }
    }

    private static void print(Report report) {
        if (report.total() == 0) {
            System.out.println("No connections.");
            return;
        }
        Table table = new Table(
                "CONNECTION",
                Table.GAME,
                "RV ID",
                "PID",
                "<ENDPOINT",
                "<ADDRESS",
                "AGE",
                "CALLS",
                "WAITING",
                "ROUND TRIP");
        for (Row row : report.connections()) {
            table.add(
                    ScreenLine.Tone.PLAIN,
                    row.connection(),
                    row.game(),
                    row.rvConnectionId(),
                    row.pid().signum() == 0 ? "-" : row.pid(),
                    row.endpoint(),
                    row.address(),
                    Formats.age(row.ageMs()),
                    row.calls(),
                    row.waiting(),
                    Formats.millis(row.roundTripMs()));
        }
        table.print();
        int more = report.total() - report.connections().size();
        if (more > 0) {
            System.out.println("... and " + more + " more; raise --limit, or name a --player.");
        }
    }
}
