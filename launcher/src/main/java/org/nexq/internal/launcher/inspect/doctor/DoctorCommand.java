package org.nexq.internal.launcher.inspect.doctor;

import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.log.Logging;
import org.nexq.internal.log.Printable;
import org.nexq.internal.log.Secrets;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.status.ClientFailure;
import org.nexq.internal.status.FrontStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = {
            "Say which clients failed in the last hour, why, and which settings would fit them.",
            "It also checks the store, the ports and the socket buffers, with or without a running server."
        })
public final class DoctorCommand extends NexqCommand {
    private static final int MAX_ADDRESSES = 5;

    @Mixin
    ConfigOptions configOptions = new ConfigOptions();

    @Mixin
    GameOption game = new GameOption();

    @Override
    protected void run() throws IOException {
        // What the plugins have to say at set-up is for a server's log.
        Logging.setLevel("root", "error");
        StateDirectory state = dir.existing();
        RunningServer server = new RunningServer(state);
        boolean running = server.isRunning();
        Config config = running ? server.snapshot().config() : configOptions.load();
        List<GameConfig> games =
                config.hosted().stream().filter(game.filter(config)).toList();
        if (running) {
            explainClients(games, List.of(server.askFront(new ControlRequest.Failures(), ClientFailure[].class)));
        } else {
            print("Clients: no server is running in " + state + ", so there are none to explain.");
        }
        MachineChecks checks = new MachineChecks(
                config,
                games,
                state,
                running ? server.askFront(new ControlRequest.Status(true), FrontStatus.class) : null);
        section("Store", checks.store());
        section("Ports", checks.ports());
        section("Socket buffers", checks.socketBuffers());
    }

    private static void explainClients(List<GameConfig> games, List<ClientFailure> failures) {
        AccessKeys keys = new AccessKeys();
        UnservedMethods unserved = new UnservedMethods();
        boolean any = false;
        for (GameConfig game : games) {
            Diagnosis diagnosis = new Diagnosis(game, keys, unserved);
            Map<Finding, List<ClientFailure>> byCause = failures.stream()
                    .filter(failure -> failure.game().equals(game.name()))
                    .sorted(Comparator.comparingLong(ClientFailure::ageMs))
                    .collect(Collectors.groupingBy(diagnosis::explain, LinkedHashMap::new, Collectors.toList()));
            if (!byCause.isEmpty()) {
                print(game.isNamed() ? "Clients of " + game.name() + ":" : "Clients:");
                any = true;
            }
            byCause.forEach((finding, seen) -> {
                print(finding);
                print("    " + describe(seen));
            });
        }
        if (!any) {
            print("Clients: none has failed in the last hour.");
        }
    }

    private static String describe(List<ClientFailure> newestFirst) {
        long count = newestFirst.stream().mapToLong(ClientFailure::count).sum();
        return "Seen %s, last %d s ago, from %s."
                .formatted(
                        count == 1 ? "once" : count + " times",
                        newestFirst.get(0).ageMs() / 1000,
                        newestFirst.stream()
                                .map(ClientFailure::address)
                                .distinct()
                                .limit(MAX_ADDRESSES)
                                .collect(Collectors.joining(", ")));
    }

    private static void section(String title, List<Finding> findings) {
        print(title + (findings.isEmpty() ? ": ok." : ":"));
        findings.forEach(DoctorCommand::print);
    }

    private static void print(Finding finding) {
        print("  - " + finding.cause());
        print("    " + finding.advice());
    }

    /** A finding may quote what a client sent. */
    private static void print(String line) {
        System.out.println(Printable.of(Secrets.mask(line)));
    }
}
