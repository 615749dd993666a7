package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.nexq.internal.control.Action;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.options.PlayerId;
import org.nexq.internal.process.Failure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "player",
        sortOptions = false,
        description = {
            "Show, export or erase what the server holds about a player, in one game or all.",
            "  show     A summary, for people",
            "  history  Connections, lobbies, kicks and bans, oldest first",
            "  export   All of it, as one JSON object",
            "  erase    Disconnect the player and delete all of it, but for their bans"
        })
public final class PlayerCommand extends NexqCommand {
    private static final int SHOWN_ROWS = 20;
    private static final Duration LEAVING_TIME = Duration.ofMinutes(1);

    /** Another node writes its part of the history within a second. */
    private static final Duration OTHER_NODES_TIME = Duration.ofSeconds(2);

    enum Verb {
        SHOW,
        HISTORY,
        EXPORT,
        ERASE
    }

    @Mixin
    GameOption game = new GameOption();

    @Parameters(index = "0", paramLabel = "show|history|export|erase", description = "What to do.")
    Verb verb = Verb.SHOW;

    @Parameters(index = "1", paramLabel = "PID", converter = PlayerId.class, description = "The player.")
    long pid;

    @Option(names = "--json", description = "Print JSON; for history, one object a line.")
    boolean json;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "For history: only the last N entries.")
    int last = Integer.MAX_VALUE;

    @Option(names = "--yes", description = "For erase: do it. It cannot be undone.")
    boolean yes;

    @Override
    protected void run() throws InterruptedException {
        String gameName = game.orAll(server());
        switch (verb) {
            case HISTORY -> HistoryPages.print(HistoryPages.read(server(), gameName, pid, 0, last), json);
            case ERASE -> erase(gameName);
            case SHOW, EXPORT -> show(gameName, json || verb == Verb.EXPORT);
        }
    }

    private void show(String gameName, boolean whole) {
        ObjectNode all = ControlProtocol.MAPPER.createObjectNode().put("pid", new BigInteger(player()));
        all.put("online", isActive(gameName));
        all.set("bans", server().operate(new Operation.ListBans(gameName, pid), null, JsonNode.class));
        for (String each : game.chosen(server())) {
            ObjectNode plugins =
                    (each.isEmpty() ? all : all.withObjectProperty("games").putObject(each)).putObject("plugins");
            for (String plugin : pluginsWithData(each)) {
                plugins.set(plugin, run(each, plugin, Operation.Command.EXPORT));
            }
        }
        List<JsonNode> history = HistoryPages.read(server(), gameName, pid, 0, whole ? Integer.MAX_VALUE : SHOWN_ROWS);
        server().audit(Action.command(gameName, "player " + verb.name().toLowerCase(Locale.ROOT) + " " + player()));
        if (whole) {
            all.putArray("history").addAll(history);
            JsonText.print(all, true);
            return;
        }
        dropEmptyParts(all);
        JsonText.lines(all, SHOWN_ROWS).forEach(System.out::println);
        System.out.println(history.isEmpty() ? "history: none" : "latest history:");
        history.forEach(entry -> System.out.println("  " + HistoryPages.line(entry)));
    }

    private void erase(String gameName) throws InterruptedException {
        if (!yes) {
            throw Failure.usage("This would disconnect player " + player()
                    + " and delete their data and history for good; give --yes to do it.");
        }
        long deadlineNs = System.nanoTime() + LEAVING_TIME.toNanos();
        do {
            if (System.nanoTime() > deadlineNs) {
                throw Failure.runtime("Player " + player()
                        + " keeps coming back, or their calls do not end; ban them first. Nothing is erased.");
            }
            server().askFront(new ControlRequest.Kick(gameName.isEmpty() ? null : gameName, pid, null), Integer.class);
            Thread.sleep(100);
        } while (isActive(gameName));
        boolean clustered = !server().status().nodes().isEmpty();
        Thread.sleep(clustered ? OTHER_NODES_TIME.toMillis() : 0);
        Set<String> erased = new TreeSet<>();
        for (String each : game.chosen(server())) {
            for (String plugin : pluginsWithData(each)) {
                erased.add(plugin);
                repeat(() -> run(each, plugin, Operation.Command.ERASE).asBoolean());
            }
        }
        repeat(() -> server().operate(new Operation.EraseHistory(gameName, pid), null, Boolean.class));
        server().audit(Action.command(gameName, "player erase " + player()));
        erased.add("the history");
        System.out.println("Erased player " + player() + " from " + String.join(", ", erased)
                + ". Their bans, and any backups, are as they were.");
    }

    private static void repeat(BooleanSupplier step) {
        boolean more = true;
        while (more) {
            more = step.getAsBoolean();
        }
    }

    /** It warns of each plugin that has tables but declares no player data, or does not run. */
    private List<String> pluginsWithData(String gameName) {
        List<Registration.Command> commands =
                List.of(server().askFront(new ControlRequest.Commands(gameName), Registration.Command[].class));
        Function<String, List<String>> having = wanted -> commands.stream()
                .filter(command -> command.name().equals(wanted))
                .map(Registration.Command::plugin)
                .toList();
        List<String> answering = having.apply(Operation.Command.EXPORT);
        having.apply(Operation.Command.HAS_TABLES).stream()
                .filter(plugin -> !answering.contains(plugin))
                .forEach(plugin -> warnLeftOut(gameName, plugin, "declares no player data"));
        var others = new Operation.ListOtherPlugins(gameName, having.apply(Operation.Command.HAS_TABLES));
        for (String plugin : server().operate(others, null, String[].class)) {
            warnLeftOut(gameName, plugin, "does not run");
        }
        return answering;
    }

    private static void warnLeftOut(String gameName, String plugin, String reason) {
        System.err.println("nexq: The plugin " + plugin + (gameName.isEmpty() ? "" : " in " + gameName)
                + " has tables but " + reason + ", so it is left out.");
    }

    private JsonNode run(String gameName, String plugin, String command) {
        return server().askFront(
                        new ControlRequest.Operate(
                                gameName, new Operation.Command(plugin, command, List.of(player())), null),
                        JsonNode.class);
    }

    private boolean isActive(String gameName) {
        return server().askFront(new ControlRequest.IsActive(gameName.isEmpty() ? null : gameName, pid), Boolean.class);
    }

    private String player() {
        return Long.toUnsignedString(pid);
    }

    /** Among thirty games, most hold nothing about a player. */
    private static void dropEmptyParts(ObjectNode object) {
        object.removeIf(part -> {
            if (part instanceof ObjectNode inner) {
                dropEmptyParts(inner);
            }
            return part.isContainerNode() && part.isEmpty();
        });
    }
}
