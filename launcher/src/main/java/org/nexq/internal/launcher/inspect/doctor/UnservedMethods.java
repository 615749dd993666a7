package org.nexq.internal.launcher.inspect.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.loader.PluginJars;
import org.nexq.internal.process.Failure;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;
import org.nexq.model.Game;

/** Says why a method is not served, and which stock plugin has it. */
final class UnservedMethods {
    /** By game, the methods of each stock plugin. Finding them sets every plugin up, so it waits for the first need. */
    private final Map<String, Map<String, List<MethodSignature>>> stock = new HashMap<>();

    /** Takes the method's ids, or the name by which verbose RMC asked for it. */
    Finding explain(GameConfig game, String method, String remark) {
        String cause = "A client called " + method + ", " + remark + ".";
        if (method.matches("\\d{1,5}:\\d{1,9}")) {
            int protocol = Integer.parseInt(method.substring(0, method.indexOf(':')));
            int id = Integer.parseInt(method.substring(method.indexOf(':') + 1));
            if (!game.methods().permits(protocol, id, false)) {
                return new Finding(
                        cause, game.key("methods.allow") + " or " + game.key("methods.deny") + " turns it off.");
            } else if (!game.methods().permits(protocol, id, true)) {
                return new Finding(
                        cause,
                        "The game gives it a meaning of its own (" + game.key("methods.custom") + "). "
                                + writeOne(method));
            }
        }
        // Two plugins can have the same ids, as games gave one protocol number several meanings.
        List<String> fixes = new ArrayList<>();
        stock.computeIfAbsent(game.name(), name -> loadStock(game.game()))
                .forEach((plugin, methods) -> methods.stream()
                        .filter(each -> each.ids().equals(method) || each.name().equalsIgnoreCase(method))
                        .findFirst()
                        .ifPresent(each -> fixes.add(
                                game.plugins().contains(plugin)
                                        ? "The plugin " + plugin + " has it as " + each.name()
                                                + ". 'nexq methods' shows whether it is on, and on which endpoints."
                                        : "The stock plugin " + plugin + " has it as " + each.name() + ": add +"
                                                + plugin + " to " + game.key("plugins") + ".")));
        return new Finding(
                cause, fixes.isEmpty() ? "No stock plugin has it. " + writeOne(method) : String.join(" ", fixes));
    }

    private static String writeOne(String method) {
        // A client chooses the name, and the operator may paste this into a shell.
        return "'nexq trace --reveal " + (method.matches("\\w[\\w.:]*") ? "--method " + method : "--error")
                + "' shows its bytes, and 'nexq new-plugin' starts a plugin for it.";
    }

    private static Map<String, List<MethodSignature>> loadStock(Game game) {
        Map<String, List<MethodSignature>> methods = new TreeMap<>();
        for (Path jar : PluginJars.jarsIn(Installation.stockPlugins())) {
            String name = jar.toFile().getName().replace(".jar", "");
            Config alone = Config.of(
                    "game.preset=" + game.preset(),
                    "game.nex-version=" + game.nexVersion(),
                    "plugins=[" + name + "]",
                    "plugin-dir=" + jar.resolveSibling("none"));
            try (LoadedPlugins plugins =
                    LoadedPlugins.inspect(alone, Worker.Options.inPlace(Installation.stockPlugins()), only -> true)) {
                methods.put(
                        name,
                        plugins.games().stream()
                                .flatMap(loaded -> loaded.host().routes().stream())
                                .map(ServedMethod::signature)
                                .toList());
            } catch (Failure e) {
                // The plugin is not for this game, or needs settings.
            }
        }
        return methods;
    }
}
