package org.nexq.internal.launcher.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.nexq.internal.backup.Backup;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.GameOption;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.ConfigSource;
import org.nexq.internal.launcher.supervisor.Generation;
import org.nexq.internal.log.Logging;
import org.nexq.internal.process.StateDirectory;
import picocli.CommandLine.Mixin;

/** A command that opens the store itself, and so needs the config but no running server. */
abstract class DataCommand extends NexqCommand {
    @Mixin
    ConfigOptions configOptions = new ConfigOptions();

    @Mixin
    GameOption game = new GameOption();

    /** With no config file at hand, it is the one that the state directory last ran from. */
    final Config config() {
        ConfigSource given = configOptions.source();
        StateDirectory state = dir.existing();
        ConfigSource last = given.file() != null || server().isRunning()
                ? null
                : Generation.lastSource(state).orElse(null);
        Config config = last == null
                ? configOptions.load(state)
                : last.with(given.overrides()).load();

        Logging.setLevel("root", "error");
        return config;
    }

    static String describe(Backup.Summary summary, Config config) {
        String games = config.games().isEmpty() ? "" : " of " + owners(summary, config);
        String files = summary.files() == 0
                ? ""
                : String.format(Locale.ROOT, " and %,d %s", summary.files(), summary.files() == 1 ? "file" : "files");
        return String.format(Locale.ROOT, "%,d rows in %d tables%s%s", summary.rows(), summary.tables(), files, games);
    }

    /** The server's own tables are stored under the name {@code default}, even if the config has no such game. */
    private static String owners(Backup.Summary summary, Config config) {
        List<String> games = new ArrayList<>(summary.games());
        if (config.games().containsKey(GameConfig.DEFAULT) || !games.remove(GameConfig.DEFAULT)) {
            return String.join(", ", games);
        }
        return (games.isEmpty() ? "" : String.join(", ", games) + " and ") + "the server's bans and history";
    }
}
