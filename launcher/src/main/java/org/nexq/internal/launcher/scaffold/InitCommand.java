package org.nexq.internal.launcher.scaffold;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.nexq.internal.config.Title;
import org.nexq.internal.config.Titles;
import org.nexq.internal.launcher.options.ConfigOptions;
import org.nexq.internal.launcher.options.NexqCommand;
import org.nexq.internal.launcher.process.Installation;
import org.nexq.internal.process.Failure;
import org.nexq.model.Game;
import org.nexq.model.Preset;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "init",
        description = "Write a commented config for a title or a preset, and an accounts file beside it.")
public final class InitCommand extends NexqCommand {

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "wiiu (the default), 3ds, friends, switch or quazal.")
    @Nullable
    String preset;

    @Option(names = "--title", paramLabel = "ID", description = "A game that 'nexq titles' lists.")
    @Nullable
    String title;

    @Option(names = "--config", paramLabel = "FILE", description = "The file to write (default: ./nexq.yaml).")
    Path file = ConfigOptions.DEFAULT_FILE;

    @Override
    protected void run() {
        if (title != null && preset != null) {
            throw Failure.usage("A title has its preset; give --title or --preset, not both.");
        }
        Preset chosen = chosenPreset();
        Map<String, Title> titles = title == null ? Map.of() : Titles.catalogue();
        String id = chosenTitle(titles);
        boolean hasKey = titles.containsKey(id) && titles.get(id).gameKey("access-key") != null;
        if (Files.exists(file)) {
            throw Failure.usage(file + " exists already; move it away, or name another file with --config.");
        }
        Path accounts = file.resolveSibling("accounts.yaml");
        boolean newAccounts = Files.notExists(accounts);
        try {
            Files.createDirectories(file.resolveSibling("plugins"));
            if (newAccounts) {
                Files.createFile(
                        accounts, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
                Files.writeString(accounts, firstAccount());
            }
            Files.writeString(file, title == null ? config(chosen) : withTitle(config(chosen), id, hasKey));
        } catch (IOException e) {
            throw Failure.runtime("Cannot write " + file, e);
        }
        System.out.println("Wrote " + file + (newAccounts ? " and " + accounts : "") + ".");
        System.out.println((hasKey ? "Start" : "Put in your game's access key and NEX version, then start")
                + " it with: nexq run" + (file.equals(ConfigOptions.DEFAULT_FILE) ? "" : " --config " + quoted(file)));
    }

    private static String quoted(Path path) {
        String text = path.toString();
        return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    private String chosenTitle(Map<String, Title> titles) {
        try {
            return title == null ? "" : Title.idOf(title, titles);
        } catch (IllegalArgumentException e) {
            throw Failure.usage("--title: " + e.getMessage() + ".");
        }
    }

    private static String withTitle(String config, String id, boolean hasKey) {
        return config.replaceFirst("(?m)^game:\n(  .*\n)+", """
        game:
          # It gives defaults for game, prudp, plugins, settings and methods; see docs/titles.md. What you type wins.
          title: %s
        %s""".formatted(
                        id, hasKey ? "" : "  # These are not known for this title.\n  access-key:\n  nex-version:\n"))
                .replaceFirst(
                        "(?m)^# The stock plugins to run.*\nplugins: .*",
                        "# The title has its stock plugins. A name with a plus adds one; docs/services.md describes them.\n#plugins: [+pretendo]");
    }

    private Preset chosenPreset() {
        try {
            return preset == null ? Preset.WIIU : Preset.named(preset);
        } catch (IllegalArgumentException e) {
            throw Failure.usage(e.getMessage() + ".");
        }
    }

    private String config(Preset preset) throws IOException {
        Game game = Game.of(preset);
        String state = dir.typed()
                .map(path -> "'" + path.toAbsolutePath().normalize().toString().replace("'", "''") + "'")
                .orElse("run");
        return Files.readString(Installation.home().resolve("share/nexq.yaml"))
                .replaceFirst("(?m)^dir: \\S+", Matcher.quoteReplacement("dir: " + state))
                .replaceFirst("(?m)^(  preset:) \\S+", "$1 " + preset)
                .replaceFirst("(?m)^(  access-key:) \\S+", "$1 " + game.accessKey())
                .replaceFirst("(?m)^(  nex-version:) \\S+", "$1 " + game.nexVersion());
    }

    private static String firstAccount() {
        byte[] password = new byte[8];
        new SecureRandom().nextBytes(password);
        return """
                # Who may log in. The name defaults to the pid. `nexq reload` applies changes.
                - {pid: 1000, name: player, password: %s}
                """.formatted(HexFormat.of().formatHex(password));
    }
}
