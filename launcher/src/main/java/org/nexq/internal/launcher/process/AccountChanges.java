package org.nexq.internal.launcher.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.nexq.internal.config.AccountsFile;
import org.nexq.internal.config.AccountsFile.Entry;
import org.nexq.internal.config.Config;
import org.nexq.internal.config.GameConfig;
import org.nexq.internal.control.AccountsCopy;
import org.nexq.internal.control.ControlRequest;
import org.nexq.internal.process.Failure;

/** Finds the accounts of a snapshot that have since been removed or given a new password. */
public final class AccountChanges {
    /** Keeps a request well within the front's limit, and its work within one short turn of the front's loop. */
    private static final int PIDS_PER_REQUEST = 10_000;

    private AccountChanges() {}

    /** Compares the snapshot in a directory with a later one, and returns what the front must be told. */
    public static List<ControlRequest.Revoke> between(Path earlier, Snapshot later) {
        return inEachGame(
                earlier,
                later.config(),
                (game, action) ->
                        AccountsCopy.forEach(AccountsCopy.of(Snapshot.accountsIn(later.directory()), game), action));
    }

    /** The same for the accounts files that a config names, as they are now. */
    public static List<ControlRequest.Revoke> between(Path earlier, Config present) {
        return inEachGame(
                earlier, present, (game, action) -> AccountsFile.load(game).forEach(action));
    }

    /** Games that share their accounts, before and after, are compared once. */
    private static List<ControlRequest.Revoke> inEachGame(
            Path earlier, Config later, BiConsumer<GameConfig, Consumer<Entry>> forEachLater) {
        Map<List<Object>, List<ControlRequest.Revoke>> compared = new HashMap<>();
        List<ControlRequest.Revoke> requests = new ArrayList<>();
        for (GameConfig game : later.hosted()) {
            Path copy = AccountsCopy.of(Snapshot.accountsIn(earlier), game);
            if (Files.notExists(copy)) {
                continue;
            }
            compared.computeIfAbsent(
                            List.of(identityOf(copy), AccountsCopy.sourceOf(game)),
                            pair -> compare(copy, action -> forEachLater.accept(game, action)))
                    .forEach(changes ->
                            requests.add(new ControlRequest.Revoke(game.name(), changes.removed(), changes.changed())));
        }
        return requests;
    }

    private static Object identityOf(Path file) {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (IOException e) {
            throw Failure.runtime("Cannot read the accounts in " + file, e);
        }
    }

    private static List<ControlRequest.Revoke> compare(Path earlier, Consumer<Consumer<Entry>> forEachLater) {
        Map<Long, String> unmatched = new HashMap<>();
        AccountsCopy.forEach(earlier, account -> unmatched.put(account.pid(), account.password()));
        List<Long> changed = new ArrayList<>();
        forEachLater.accept(account -> {
            String password = unmatched.remove(account.pid());
            if (password != null && !password.equals(account.password())) {
                changed.add(account.pid());
            }
        });
        List<ControlRequest.Revoke> requests = new ArrayList<>();
        inBatches(
                List.copyOf(unmatched.keySet()), pids -> requests.add(new ControlRequest.Revoke("", pids, List.of())));
        inBatches(changed, pids -> requests.add(new ControlRequest.Revoke("", List.of(), pids)));
        return requests;
    }

    private static void inBatches(List<Long> pids, Consumer<List<Long>> action) {
        for (int from = 0; from < pids.size(); from += PIDS_PER_REQUEST) {
            action.accept(pids.subList(from, Math.min(pids.size(), from + PIDS_PER_REQUEST)));
        }
    }
}
