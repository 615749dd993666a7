package org.nexq.internal.backup;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.nexq.api.store.Migration;
import org.nexq.api.store.SqlDialect;
import org.nexq.api.store.StoreException;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.files.FileBackend;
import org.nexq.internal.files.FileTable;
import org.nexq.internal.moderation.ServerSchema;
import org.nexq.internal.process.Failure;
import org.nexq.internal.store.Store;
import org.nexq.internal.store.StoreAccess;

/**
 * Fills a store from a backup. The tables are made by the plugins' own migrations, as far as those had run, so the
 * backup may come from either database and from an older schema.
 *
 * @param files where each game's files go
 * @param plugins the migrations of each plugin, for each game by its stored name
 * @param onlyGame the one game to restore, or null for all
 * @param withoutPlugins plugins that the backup has and the config need not run
 * @param replaces whether the store may hold data
 * @param notes gets what the operator should know, a sentence at a time
 */
public record Restore(
        Store store,
        Function<String, FileBackend> files,
        Map<String, Map<String, List<Migration>>> plugins,
        @Nullable String onlyGame,
        List<String> withoutPlugins,
        boolean replaces,
        Consumer<String> notes) {

    private record Plan(Manifest.Part part, StoreAccess target, Map<String, List<Migration>> steps) {}

    public Backup.Summary from(Path file) {
        try (BackupFile backup = BackupFile.read(file)) {
            List<Plan> plans = backup.manifest.parts().stream()
                    .filter(part -> onlyGame == null || part.game().equals(onlyGame))
                    .map(part -> new Plan(part, new StoreAccess(store.of(part.game())), steps(part, backup.manifest)))
                    .toList();
            if (plans.isEmpty()) {
                throw Failure.usage("The backup has no game " + onlyGame + ".");
            }
            try (RestoreTarget target = store.dialect() == SqlDialect.SQLITE
                    ? new SqliteTarget()
                    : new PostgresTarget(new StoreAccess(store))) {
                requireUnused();
                requireMayReplace(plans, target);
                for (Plan plan : plans) {
                    try (KeyList replaced = new KeyList()) {
                        listFiles(plan, replaced);
                        restoreFiles(plan, backup, fill(plan, backup, target), replaced);
                    }
                }
                List<String> lost = replaces ? List.of() : target.lostObjects();
                if (!lost.isEmpty()) {
                    throw Failure.runtime("The store has what the backup does not: " + String.join(", ", lost)
                            + "; give --yes to drop it.");
                }
                target.commit();
            }
            return Backup.Summary.of(plans.stream().map(Plan::part).toList());
        } catch (IOException e) {
            throw Failure.runtime("Cannot restore " + file, e);
        } catch (SQLException | StoreException e) {
            throw Failure.runtime("Cannot restore " + file + ": "
                    + String.valueOf(e.getMessage()).replaceAll("\\s*\\R\\s*", " "));
        }
    }

    /** For each plugin, the steps that had run. */
    private Map<String, List<Migration>> steps(Manifest.Part part, Manifest manifest) {
        boolean ofServer = part.game().equals(GameConfig.DEFAULT);
        if (!ofServer && !plugins.containsKey(part.game())) {
            throw Failure.usage("The backup has the game " + part.game()
                    + ", which the config lacks; add it, or restore one game at a time with --game.");
        }
        Map<String, List<Migration>> known = new LinkedHashMap<>(
                Map.of(ServerSchema.NAME, ServerSchema.STEPS, FileTable.MIGRATIONS, FileTable.STEPS));
        known.putAll(plugins.getOrDefault(part.game(), Map.of()));
        Map<String, SortedMap<Integer, Integer>> unclaimed = new TreeMap<>(part.migrations());
        Map<String, List<Migration>> steps = new LinkedHashMap<>();
        known.forEach((plugin, all) -> {
            Map<Integer, Integer> checksums = new HashMap<>();
            all.forEach(step -> checksums.put(step.version(), StoreAccess.checksum(step, manifest.dialect())));
            // Where a stock plugin and another have had one name, each has a history, and the first step tells whose it
            // is.
            Stream.of("", "__2")
                    .map(suffix -> StoreAccess.historyName(plugin) + suffix)
                    .filter(name -> begins(unclaimed.get(name), checksums))
                    .findFirst()
                    .map(unclaimed::remove)
                    .ifPresent(ran -> {
                        requireSame(plugin, ran, checksums, manifest);
                        steps.put(
                                plugin,
                                all.stream()
                                        .filter(step -> ran.containsKey(step.version()))
                                        .toList());
                    });
        });
        withoutPlugins.forEach(plugin -> unclaimed.remove(StoreAccess.historyName(plugin)));
        if (!unclaimed.isEmpty() && !plugins.containsKey(part.game())) {
            throw Failure.usage(
                    "The backup has the game default, as a config without games is called, and this config lacks it; name that game default.");
        } else if (!unclaimed.isEmpty()) {
            String plugin =
                    unclaimed.keySet().iterator().next().replace("__", "..").replace('_', '-');
            throw Failure.usage("The backup has tables of the plugin " + plugin + (ofServer ? "" : " in " + part.game())
                    + ", which the config does not run, or runs with other migrations; put it back, or if it is gone for good, give --without-plugin "
                    + plugin + ".");
        }
        return steps;
    }

    private static boolean begins(@Nullable SortedMap<Integer, Integer> ran, Map<Integer, Integer> checksums) {
        return ran != null && Objects.equals(ran.get(ran.firstKey()), checksums.get(ran.firstKey()));
    }

    private static void requireSame(
            String plugin, Map<Integer, Integer> ran, Map<Integer, Integer> checksums, Manifest manifest) {
        ran.forEach((version, checksum) -> {
            if (!checksums.containsKey(version)) {
                throw Failure.runtime("The backup is from a newer schema: it has migration " + version + " of plugin "
                        + plugin + ". Restore it with the plugin that wrote it; that was under NexQ " + manifest.nexq()
                        + ".");
            } else if (!checksum.equals(checksums.get(version))) {
                throw Failure.runtime("Migration " + version + " of plugin " + plugin
                        + " is not the one that the backup has; restore that step first.");
            }
        });
    }

    private void requireUnused() throws SQLException {
        StoreAccess server = new StoreAccess(store);
        Optional<String> user;
        try {
            user = server.exists() ? server.activeOwner() : Optional.empty();
        } catch (SQLException e) {
            if (store.dialect() == SqlDialect.SQLITE) {
                // No server runs on a file that cannot be read.
                return;
            }
            throw e;
        }
        if (user.isPresent()) {
            throw Failure.runtime("The store is in use by " + user.get() + "; stop that first.");
        }
    }

    private void requireMayReplace(List<Plan> plans, RestoreTarget target) throws SQLException {
        for (Plan plan : replaces ? List.<Plan>of() : plans) {
            List<String> filled = target.tablesWithRows(plan.target);
            if (!filled.isEmpty()) {
                throw Failure.runtime("The store holds data" + (plans.size() > 1 ? " of " + plan.part.game() : "")
                        + ", in " + String.join(", ", filled) + "; give --yes to replace all of it.");
            }
        }
    }

    private void listFiles(Plan plan, KeyList names) throws IOException {
        try {
            if (plan.part.files() != null && plan.target.exists()) {
                try (Connection connection = plan.target.connect()) {
                    names.fill(connection, "SELECT name FROM nexq_files");
                }
            }
        } catch (SQLException e) {
            // A store that has no such table, or cannot be read, names no files.
        }
    }

    /** The bytes are there before their rows commit. Files that only the replaced store had are left to the clean-up. */
    private void restoreFiles(Plan plan, BackupFile backup, Catalog catalog, KeyList replaced)
            throws SQLException, IOException {
        Manifest.StoredFiles stored = plan.part.files();
        if (stored != null) {
            try (FileBackend backend = files.apply(plan.part.game());
                    InputStream in = backup.open(stored.entry())) {
                FileEntry.restore(in, stored.count(), backend);
            }
            replaced.forEach(name -> catalog.execute(
                    "INSERT INTO nexq_files VALUES (?, 'DELETED', NULL, 0, 0) ON CONFLICT DO NOTHING", name));
        }
    }

    private Catalog fill(Plan plan, BackupFile backup, RestoreTarget target) throws SQLException, IOException {
        Catalog catalog = target.begin(plan.target);
        plan.steps.forEach((plugin, steps) -> plan.target.migrate(catalog.connection(), plugin, steps));
        List<String> resume = target.suspendRules(catalog);
        Map<String, String> made = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        catalog.dataTables().forEach(name -> made.put(name, name));
        for (Manifest.Table saved : plan.part.tables()) {
            var table = new Manifest.Table(
                    made.getOrDefault(saved.name(), saved.name()), saved.columns(), saved.entry(), saved.rows());
            if (made.containsKey(saved.name())) {
                // A migration may have put rows in.
                catalog.executeAll(List.of("DELETE FROM " + Catalog.quote(table.name())));
            } else {
                catalog.executeAll(List.of(plainTable(table)));
                notes.accept("No migration makes the table " + table.name()
                        + ", so it has its rows and primary key, but no other constraint or index.");
            }
            try (InputStream in = backup.open(table.entry());
                    JsonRows.Sink sink = target.sink(catalog, table)) {
                if (JsonRows.read(in, table.columns().size(), sink) != table.rows()) {
                    throw new IOException(table.entry() + " has another number of rows than the manifest says");
                }
            }
            target.advanceIds(catalog, table);
        }
        if (store.dialect() == SqlDialect.POSTGRESQL) {
            for (Map.Entry<String, Long> sequence : plan.part.sequences().entrySet()) {
                catalog.execute(
                        "SELECT setval(to_regclass(?), ?)", Catalog.quote(sequence.getKey()), sequence.getValue());
            }
        }
        catalog.executeAll(resume);
        return catalog;
    }

    private static String plainTable(Manifest.Table table) {
        List<Manifest.Column> key = table.columns().stream()
                .filter(column -> column.key() > 0)
                .sorted(Comparator.comparingInt(Manifest.Column::key))
                .toList();
        return table.columns().stream()
                .map(column -> Catalog.quote(column.name()) + " " + column.type())
                .collect(Collectors.joining(
                        ", ",
                        "CREATE TABLE " + Catalog.quote(table.name()) + " (",
                        key.isEmpty() ? ")" : ", PRIMARY KEY (" + Catalog.list(key) + "))"));
    }
}
