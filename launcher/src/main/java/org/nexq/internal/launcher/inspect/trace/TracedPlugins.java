package org.nexq.internal.launcher.inspect.trace;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Spelling;
import org.nexq.internal.engine.call.MethodSignature;
import org.nexq.internal.engine.call.ServedMethod;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.process.Failure;
import org.nexq.internal.worker.LoadedGame;
import org.nexq.internal.worker.LoadedPlugins;

/** The plugins that a trace decodes with. */
final class TracedPlugins implements AutoCloseable {
    private final Supplier<LoadedPlugins> loader;
    private @Nullable LoadedPlugins plugins;

    TracedPlugins(Supplier<LoadedPlugins> loader) {
        this.loader = loader;
        refresh();
    }

    /** Loads the plugins again, since a reload may have changed them. If that fails, the earlier ones stay. */
    void refresh() {
        try {
            LoadedPlugins loaded = loader.get();
            close();
            plugins = loaded;
        } catch (Failure e) {
            if (plugins == null) {
                Output.warn("Calls are shown undecoded. " + e.sentence());
            }
        }
    }

    @Nullable
    PluginHost hostOf(String game) {
        return plugins == null
                ? null
                : plugins.games().stream()
                        .filter(loaded -> loaded.config().name().equals(game))
                        .map(LoadedGame::host)
                        .findAny()
                        .orElse(null);
    }

    /** Refuses a {@code --method} that could never match. */
    void requireKnown(String pattern) {
        if (plugins == null || pattern.matches("\\d+(:\\d+)?")) {
            return;
        }
        List<String> names = plugins.games().stream()
                .map(LoadedGame::host)
                .flatMap(host ->
                        Stream.concat(host.routes().stream().map(ServedMethod::signature), host.pushes().stream()))
                .map(MethodSignature::name)
                .toList();
        if (names.stream().noneMatch(name -> Filter.names(pattern, name, -1, -1))) {
            List<String> candidates = names.stream()
                    .flatMap(name -> Stream.concat(Stream.of(name), Stream.of(name.split("\\.", 2))))
                    .toList();
            throw Failure.usage(
                    "No plugin has a method or protocol named " + pattern + Spelling.didYouMean(pattern, candidates));
        }
    }

    @Override
    public void close() {
        if (plugins != null) {
            plugins.close();
        }
    }
}
