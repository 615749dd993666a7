package org.nexq.internal.launcher.inspect.call;

import java.io.PrintWriter;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.launcher.supervisor.RunningServer;
import org.nexq.internal.log.Logging;
import org.nexq.internal.log.Printable;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.worker.LoadedGame;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;

/** The methods that a config's plugins declare. Their codecs work for as long as this is open. */
public final class ServedMethods implements AutoCloseable {
    static final Pattern IDS = Pattern.compile("(\\d{1,5}):(\\d{1,9})");

    private final LoadedPlugins plugins;

    private ServedMethods(LoadedPlugins plugins) {
        this.plugins = plugins;
    }

    /** A broken jar, which a reload has refused, must not keep anyone from calling the server that still serves. */
    public static ServedMethods load(
            Config config, Predicate<GameConfig> games, StateDirectory state, PrintWriter warnings) {
        // What the plugins have to say at set-up is for the server's log.
        Logging.setLevel("root", "error");
        try {
            return new ServedMethods(
                    LoadedPlugins.inspect(config, Worker.Options.inPlace(Installation.stockPlugins()), games));
        } catch (Failure broken) {
            try {
                LoadedPlugins plugins = new RunningServer(state).snapshot().inspectPlugins(games);
                warnings.println("nexq: " + Printable.of(broken.sentence()) + " Using the server's own copies.");
                return new ServedMethods(plugins);
            } catch (Failure noServer) {
                throw broken;
            }
        }
    }

    public Collection<LoadedGame> games() {
        return plugins.games();
    }

    public Arguments arguments(MethodSignature method, List<String> words) {
        return new Arguments(
                method,
                words,
                games().stream()
                        .flatMap(game -> game.host().dataTypes().stream())
                        .toList());
    }

    List<MethodSignature> all() {
        return games().stream()
                .flatMap(game -> game.host().routes().stream())
                .map(ServedMethod::signature)
                .toList();
    }

    /** Takes {@code Protocol.Method} or its ids, and throws a usage failure if no plugin serves that. */
    public MethodSignature find(String name) {
        List<MethodSignature> served = all();
        for (MethodSignature each : served) {
            if (each.name().equalsIgnoreCase(name) || each.ids().equals(name)) {
                return each;
            }
        }
        if (games().stream()
                .flatMap(game -> game.host().turnedOff().stream())
                .anyMatch(off -> off.name().equalsIgnoreCase(name) || off.ids().equals(name))) {
            throw Failure.usage("The config's methods.allow or methods.deny turns " + name + " off.");
        }
        String advice = Spelling.nearest(
                        name, served.stream().map(MethodSignature::name).toList())
                .filter(nearest -> !IDS.matcher(name).matches())
                .map(nearest -> "Did you mean " + nearest + "?")
                .orElse("See 'nexq call' for those that do, or give its ids and --hex.");
        throw Failure.usage("No plugin of the config serves " + name + ". " + advice);
    }

    @Override
    public void close() {
        plugins.close();
    }
}
