package org.nexq.internal.launcher.inspect.decode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.config.Titles;
import org.nexq.internal.engine.setup.PluginHost;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.process.Failure;
import org.nexq.internal.worker.LoadedGame;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;
import org.nexq.model.Game;
import org.nexq.model.Preset;

/**
 * The games that a capture may be of: the config's, then the catalogue's, then a guess for each preset. A game's
 * plugins are loaded when they are first needed.
 */
final class GameLibrary implements AutoCloseable {
    private static final String COMMON_PLUGINS =
            "plugins=[auth, secure, nat-traversal, matchmaking, ranking, utility, message-delivery, datastore, diagnostics]";

    private record Source(String finding, Supplier<Config> config, Predicate<GameConfig> game) {}

    private final List<KnownGame> games = new ArrayList<>();
    private final Map<String, Source> sources = new HashMap<>();
    private final Map<String, Optional<PluginHost>> hosts = new HashMap<>();
    private final List<LoadedPlugins> loaded = new ArrayList<>();
    private final Consumer<String> notes;

    GameLibrary(Config config, Predicate<GameConfig> wanted, Consumer<String> notes) {
        this.notes = notes;
        config.hosted().stream()
                .filter(wanted)
                .forEach(own -> add(
                        KnownGame.of(own.name(), own.game(), false),
                        new Source(
                                "the config's game" + (own.isNamed() ? " " + own.name() : ""),
                                () -> config,
                                each -> each.name().equals(own.name()))));
        Titles.games()
                .forEach((id, game) -> add(
                        KnownGame.of(sources.containsKey(id) ? "title-" + id : id, game, false),
                        new Source(
                                Objects.requireNonNull(Titles.catalogue().get(id))
                                                .name() + " (game.title: " + id + "), with the access key "
                                        + game.accessKey(),
                                () -> Config.of("game.title=" + id, "plugins=[+diagnostics]"),
                                only -> true)));
        for (Preset preset : List.of(Preset.WIIU, Preset.N3DS, Preset.QUAZAL)) {
            add(
                    KnownGame.of("unknown-" + preset, Game.of(preset), true),
                    new Source(
                            "a game whose access key is in neither the catalogue nor the config. It is read as the preset "
                                    + preset
                                    + "; if calls stay undecoded, name a config with its access key and NEX version",
                            () -> Config.of("game.preset=" + preset, COMMON_PLUGINS),
                            only -> true));
        }
    }

    List<KnownGame> games() {
        return games;
    }

    @Nullable
    PluginHost hostOf(String name) {
        return hosts.computeIfAbsent(name, this::load).orElse(null);
    }

    @Override
    public void close() {
        loaded.forEach(LoadedPlugins::close);
    }

    private void add(KnownGame game, Source source) {
        games.add(game);
        sources.put(game.name(), source);
    }

    private Optional<PluginHost> load(String name) {
        Source source = Objects.requireNonNull(sources.get(name));
        notes.accept("Found " + source.finding + ".");
        try {
            LoadedPlugins plugins = LoadedPlugins.inspect(
                    source.config.get(), Worker.Options.inPlace(Installation.stockPlugins()), source.game);
            loaded.add(plugins);
            return plugins.games().stream().map(LoadedGame::host).findFirst();
        } catch (Failure e) {
            notes.accept("Its calls are shown undecoded. " + e.sentence());
            return Optional.empty();
        }
    }
}
