package org.nexq.internal.launcher.data;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.nexq.api.store.Migration;
import org.nexq.internal.backup.Backup;
import org.nexq.internal.backup.Restore;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.log.Printable;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.RoleLock;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.store.Store;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Fill the store that the config names from a backup. The server must be stopped.",
            "Nothing changes unless all of it succeeds."
        })
public final class RestoreCommand extends DataCommand {
    @Parameters(paramLabel = "FILE", description = "What 'nexq backup' has written.")
    Path file = Path.of("");

    @Option(names = "--yes", description = "Replace a store that holds data.")
    boolean yes;

    @Option(
            names = "--without-plugin",
            paramLabel = "NAME",
            description = "Go on without a plugin that the backup has. Its tables are restored without their indexes.")
    List<String> withoutPlugins = new ArrayList<>();

    @Override
    @SuppressWarnings("try") // The locks are only held.
    protected void run() {
        Config config = config();
        if (server().isRunning()) {
            throw Failure.runtime("The server in " + dir.existing() + " is running; stop it first.");
        }
        Map<String, Map<String, List<Migration>>> migrations = new HashMap<>();
        try (LoadedPlugins plugins = LoadedPlugins.inspect(
                config, Worker.Options.inPlace(Installation.stockPlugins()), game.filter(config))) {
            plugins.games()
                    .forEach(each -> migrations.put(
                            each.config().storedName(), each.host().migrations()));
        }
        StateDirectory state = dir.create();
        state.subdirectory("store");
        try (RoleLock noServer = state.lock("server");
                Store store = Store.of(config, state)) {
            var restore = new Restore(
                    store,
                    each -> FileBackend.forCommand(config, each, state),
                    migrations,
                    game.among(config.games().keySet()).orElse(null),
                    withoutPlugins,
                    yes,
                    note -> System.err.println("nexq: " + Printable.of(note)));
            Backup.Summary restored = restore.from(file);
            String undone = restored.games().contains(GameConfig.DEFAULT) ? "Bans and erasures" : "Erasures";
            System.out.println(
                    "Restored " + describe(restored, config) + ". " + undone + " since the backup are undone.");
            if (config.store().s3() != null && Files.exists(state.files())) {
                System.err.println(
                        "nexq: The files are in S3 now. Delete " + state.files() + ", which erasures no longer reach.");
            }
        }
    }
}
