package org.nexq.internal.control;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.config.AccountsFile.Entry;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.envelope.EnvelopeReader;
import org.nexq.internal.envelope.EnvelopeWriter;
import org.nexq.internal.envelope.MalformedEnvelopeException;
import org.nexq.internal.process.Failure;

/** Accounts that have been checked, in a binary file. Each worker reads it, which is far quicker than parsing YAML. */
public final class AccountsCopy {
    private AccountsCopy() {}

    /** Makes a directory with every game's accounts. Games with the same accounts get links to one file. */
    public static void writeAll(Path directory, Config config) throws IOException {
        Files.createDirectory(directory);
        Map<Object, Path> written = new HashMap<>();
        for (GameConfig game : config.hosted()) {
            Path same = written.putIfAbsent(sourceOf(game), of(directory, game));
            if (same == null) {
                write(of(directory, game), AccountsFile.load(game));
            } else {
                Files.createLink(of(directory, game), same);
            }
        }
    }

    public static Path of(Path directory, GameConfig game) {
        return directory.resolve(game.name() + ".accounts");
    }

    /** Equal for games that have the same accounts. */
    public static Object sourceOf(GameConfig game) {
        return game.accounts() != null ? game.accounts() : game.demo().accounts();
    }

    private static void write(Path file, List<Entry> accounts) throws IOException {
        Files.write(
                file, new EnvelopeWriter().list(accounts, EnvelopeWriter::value).toByteArray());
    }

    public static void forEach(Path file, Consumer<Entry> action) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            EnvelopeReader in = new EnvelopeReader().wrap(bytes, 0, bytes.length);
            for (int left = in.length(); left > 0; left--) {
                action.accept(in.value(Entry.class));
            }
        } catch (IOException | MalformedEnvelopeException e) {
            throw Failure.runtime("Cannot read the accounts in " + file, e);
        }
    }
}
