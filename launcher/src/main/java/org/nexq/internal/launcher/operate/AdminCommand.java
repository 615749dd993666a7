package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.control.Action;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.control.Registration;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.process.Failure;
import org.nexq.internal.status.FrontStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "admin",
        description = {"Run a command of a plugin.", "Without one, list those that there are, with their arguments."},
        footer = {"%nExamples:", "  nexq admin matchmaking lobbies", "  nexq admin ranking board 1 --limit 10"})
public final class AdminCommand extends NexqCommand {
    @Mixin
    GameOption game = new GameOption();

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Parameters(
            paramLabel = "[PLUGIN [COMMAND [ARGUMENT...]]]",
            hideParamSyntax = true,
            description = "What to run or to list.")
    List<String> words = new ArrayList<>();

    private boolean helpOnly;

    /** Its names are those of {@code --json}, which are public. */
    record Listed(String plugin, String name, String usage, String help) {}

    /** Takes {@code --help} for itself if a plugin is named, and says whether it has. */
    public boolean takeHelp() {
        helpOnly = !words.isEmpty();
        return helpOnly;
    }

    @Override
    protected void run() {
        List<String> games = game.chosen(server());
        if (games.size() > 1 && words.size() >= 2 && !helpOnly) {
            throw Failure.usage("Name a game with --game; the server has " + String.join(", ", games) + ".");
        }
        List<Listed> commands = commandsOf(games);
        if (!words.isEmpty() && !hasPlugin(commands, words.get(0))) {
            refusePluginOfOtherGames(words.get(0), games);
        }
        commands = narrow(commands, 0, Listed::plugin, "No running plugin named %s has commands");
        commands = narrow(commands, 1, Listed::name, "That plugin has no command %s");
        if (words.size() < 2 || helpOnly) {
            list(commands);
            return;
        }
        var command =
                new Operation.Command(commands.get(0).plugin(), commands.get(0).name(), words.subList(2, words.size()));
        Action action = Action.command(GameConfig.storedName(games.get(0)), "admin " + String.join(" ", words));
        JsonNode result = server().askFront(new ControlRequest.Operate(games.get(0), command, action), JsonNode.class);
        JsonText.print(result, json);
    }

    private List<Listed> commandsOf(List<String> games) {
        return games.stream()
                .flatMap(name ->
                        Stream.of(server().askFront(new ControlRequest.Commands(name), Registration.Command[].class)))
                .filter(command -> !command.name().startsWith(":"))
                .map(command -> new Listed(command.plugin(), command.name(), command.usage(), command.help()))
                .distinct()
                .sorted(Comparator.comparing(Listed::plugin).thenComparing(Listed::name))
                .toList();
    }

    private static boolean hasPlugin(List<Listed> commands, String plugin) {
        return commands.stream().anyMatch(command -> command.plugin().equalsIgnoreCase(plugin));
    }

    /** A name that another game knows is not misspelt, so the nearest name would be the wrong advice. */
    private void refusePluginOfOtherGames(String plugin, List<String> chosen) {
        List<String> others = server().status().games().stream()
                .map(FrontStatus.Game::name)
                .filter(name -> !chosen.contains(name) && hasPlugin(commandsOf(List.of(name)), plugin))
                .toList();
        if (!others.isEmpty()) {
            throw Failure.usage("The plugin " + plugin + " runs only in " + String.join(", ", others) + ", not in "
                    + String.join(", ", chosen) + ".");
        }
    }

    private List<Listed> narrow(List<Listed> commands, int index, Function<Listed, String> part, String problem) {
        if (words.size() <= index) {
            return commands;
        }
        String word = words.get(index);
        List<Listed> found = commands.stream()
                .filter(command -> part.apply(command).equalsIgnoreCase(word))
                .toList();
        if (found.isEmpty()) {
            throw Failure.usage(problem.formatted(word)
                    + Spelling.didYouMean(word, commands.stream().map(part).toList()));
        }
        return found;
    }

    private void list(List<Listed> commands) {
        if (json) {
            System.out.writeBytes(ControlProtocol.line(commands));
        } else if (commands.isEmpty()) {
            System.out.println("No plugin has commands.");
        } else {
            commands.forEach(each -> System.out.println(
                    String.join(" ", each.plugin, each.name, each.usage).strip() + "\n    " + each.help));
        }
    }
}
