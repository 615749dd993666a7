package org.nexq.internal.launcher.operate;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.ConfigLoader;
import org.nexq.internal.config.Title;
import org.nexq.internal.config.Titles;
import org.nexq.internal.control.ControlProtocol;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;
import org.nexq.model.Preset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "titles",
        description = "List the games that game.title can name: the catalogue's, and the config's own.")
public final class TitlesCommand extends NexqCommand {
    @Option(names = "--json", description = "Print one JSON list, with the methods that stock plugins serve for each.")
    boolean json;

    /** Its names are those of {@code --json}, which are public. */
    @JsonInclude(JsonInclude.Include.ALWAYS)
    record Row(
            String id,
            String name,
            @Nullable String platform,
            String preset,
            @Nullable String accessKey,
            @Nullable String nexVersion,
            List<String> methods) {}

    @Mixin
    ConfigOptions configOptions = new ConfigOptions();

    @Override
    protected void run() {
        Path file = configOptions.source().file();
        Map<String, Title> own = ConfigLoader.readTitles(file);
        List<Row> rows = new ArrayList<>();
        Titles.with(own)
                .forEach((id, title) -> rows.add(new Row(
                        id,
                        Objects.requireNonNullElse(title.name(), id),
                        title.platform(),
                        Objects.requireNonNullElse(title.gameKey("preset"), Preset.WIIU.toString()),
                        title.gameKey("access-key"),
                        title.gameKey("nex-version"),
                        json ? methodsOf(id, own.containsValue(title) ? file : null) : List.of())));
        if (json) {
            System.out.writeBytes(ControlProtocol.line(rows));
            return;
        }
        Table table = new Table("<ID", "<NAME", "<PLATFORM", "<KEY", "<NEX");
        rows.forEach(row -> table.add(
                ScreenLine.Tone.PLAIN,
                row.id(),
                row.name(),
                Objects.requireNonNullElse(row.platform(), ""),
                Objects.requireNonNullElse(row.accessKey(), "unknown"),
                Objects.requireNonNullElse(row.nexVersion(), "unknown")));
        table.print();
    }

    /** Sets the title's plugins up, so that the list is what a server would serve. */
    private static List<String> methodsOf(String id, @Nullable Path file) {
        List<String> overrides = Stream.concat(
                        Stream.of("games=", "game=", "plugins=", "settings=", "methods=", "pools="),
                        Stream.of("game.title=" + id, "game.access-key=0"))
                .toList();
        try (LoadedPlugins plugins = LoadedPlugins.inspect(
                Config.load(file, overrides), Worker.Options.inPlace(Installation.stockPlugins()), game -> true)) {
            return plugins.games().stream()
                    .flatMap(game -> game.host().routes().stream())
                    .map(route -> route.signature().ids())
                    .toList();
        }
    }
}
