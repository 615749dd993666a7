package org.nexq.internal.launcher.data;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.nexq.internal.backup.Backup;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.Action;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.log.Printable;
import org.nexq.internal.process.Failure;
import org.nexq.internal.process.Release;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.StoreAccess;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = {
            "Write the store to one file, whether the server runs or not.",
            "The file restores into SQLite or PostgreSQL."
        })
public final class BackupCommand extends DataCommand {
    @Parameters(paramLabel = "FILE", description = "The file. An earlier backup of that name is replaced.")
    Path file = Path.of("");

    @Override
    protected void run() throws IOException {
        Config config = config();
        Optional<String> only = game.among(config.games().keySet());
        List<String> games = only.map(List::of)
                .orElse(Stream.concat(Stream.of(GameConfig.DEFAULT), config.games().keySet().stream())
                        .distinct()
                        .toList());
        AtomicLong missing = new AtomicLong();
        var files = new Backup.FileSource(each -> FileBackend.forCommand(config, each, dir.existing()), key -> {
            missing.incrementAndGet();
            System.err.println("nexq: The file " + key + " is missing.");
        });
        try (Store store = Store.of(config, dir.existing())) {
            System.out.println("Wrote " + describe(Backup.write(store, files, games, file, Release.version()), config)
                    + " to " + file + ".");
            for (String other : only.isPresent() ? List.<String>of() : new StoreAccess(store).games()) {
                if (!games.contains(other)) {
                    System.err.println("nexq: The store also has the game " + Printable.of(other)
                            + ", which the config lacks, so it is left out.");
                }
            }
        } catch (SQLException e) {
            throw Failure.runtime("Cannot list the store's games: " + e.getMessage());
        }
        server().audit(Action.command(only.orElse(""), "backup " + file.toAbsolutePath()));
        if (missing.get() > 0) {
            throw Failure.runtime("The backup lacks " + missing + " of the files that the store has rows for.");
        }
    }
}
