package org.nexq.internal.launcher.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.StoreException;
import org.nexq.internal.backup.NexGoImport;
import org.nexq.internal.backup.SourceFiles;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.Action;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.FileTrees;
import org.nexq.internal.process.StateDirectory;
import org.nexq.internal.store.Store;
import org.nexq.internal.worker.LoadedGame;
import org.nexq.internal.worker.LoadedPlugins;
import org.nexq.internal.worker.Worker;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = {
            "Take scores, common data, unique ids and DataStore objects from a nex-go server's PostgreSQL.",
            "The source is only read, and the server may run. What the store has already is kept, so a second run changes nothing."
        },
        footer = {"%nExample:", "  PGPASSWORD=... nexq import postgres://nex@127.0.0.1/puyo --dry-run"})
public final class ImportCommand extends DataCommand {
    @Parameters(paramLabel = "URL", description = "postgres://USER:PASSWORD@HOST:PORT/DATABASE, or a JDBC URL.")
    String url = "";

    @Option(names = "--dry-run", description = "Say what would be taken, and change nothing.")
    boolean dryRun;

    @Option(
            names = "--files",
            paramLabel = "PLACE",
            description = "Where DataStore's files are: a directory, or https://KEY:SECRET@HOST/BUCKET/PREFIX.")
    @Nullable
    String files;

    @Override
    protected void run() throws IOException {
        Config config = config();
        GameConfig chosen = game.one(config);
        Path scratch = Files.createTempDirectory("nexq-import-");
        try (SourceFiles sourceFiles = SourceFiles.at(files);
                Connection source = SourceDatabase.connect(url);
                LoadedPlugins plugins = open(config, chosen, scratch)) {
            LoadedGame loaded = plugins.games().iterator().next();
            if (NexGoImport.run(source, sourceFiles, loaded.host(), dryRun, new ImportReport(dryRun)) == 0) {
                throw Failure.runtime("The database has no table that this config's plugins import: "
                        + String.join(", ", loaded.pluginNames())
                        + ". Scores need ranking, unique ids need utility, and objects need datastore.");
            }
        } catch (SQLException | StoreException e) {
            throw Failure.runtime("Cannot import: " + e.getMessage());
        } finally {
            FileTrees.delete(scratch);
        }
        if (!dryRun) {
            server().audit(Action.command(chosen.storedName(), "import"));
        }
    }

    /** A dry run must not make or migrate tables, so where it would have to, it uses an empty store instead. */
    private LoadedPlugins open(Config config, GameConfig chosen, Path scratch) {
        StateDirectory state = dryRun ? dir.existing() : dir.create();
        if (!dryRun) {
            state.subdirectory("store");
        }
        String own = config.store().url();
        // The driver then sends a batch of INSERTs as a few statements, which is several times as fast.
        String bulk = own != null && config.store().isPostgres()
                ? own + (own.contains("?") ? "&" : "?") + "reWriteBatchedInserts=true"
                : own;
        LoadedPlugins plugins = load(config, chosen, state, bulk);
        if (dryRun && !isMigrated(plugins.games().iterator().next())) {
            plugins.close();
            System.err.println("nexq: The store is new, away or not migrated yet, so this compares with an empty one.");
            plugins = load(config, chosen, state, "jdbc:sqlite:" + scratch.resolve("empty.db"));
        }
        LoadedGame loaded = plugins.games().iterator().next();
        loaded.host().migrations().forEach(loaded.store()::migrate);
        return plugins;
    }

    private static LoadedPlugins load(
            Config config, GameConfig chosen, StateDirectory state, @Nullable String storeUrl) {
        Store store = new Store(
                storeUrl,
                state.database(),
                config.store().connections(),
                config.workers().callTimeout());
        return LoadedPlugins.load(
                config,
                Worker.Options.inPlace(Installation.stockPlugins()),
                state,
                each -> each.name().equals(chosen.name()),
                store);
    }

    private static boolean isMigrated(LoadedGame loaded) {
        try {
            return loaded.store().pendingMigrations(loaded.host().migrations()).isEmpty();
        } catch (StoreException e) {
            if (e.isUnavailable()) {
                return false;
            }
            throw e;
        }
    }
}
