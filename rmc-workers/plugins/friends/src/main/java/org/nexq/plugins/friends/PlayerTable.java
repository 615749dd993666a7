package org.nexq.plugins.friends;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.nexq.api.Account;
import org.nexq.api.Accounts;
import org.nexq.api.Context;
import org.nexq.model.DateTime;

/** What players have told the server about themselves. */
record PlayerTable(Context context) {
    DateTime now() {
        return DateTime.of(context.clock().instant());
    }

    Optional<Player> find(Console console, long pid) {
        return select("pid = ? AND console = ?", pid, console).stream().findAny();
    }

    /** A player who has no row gets a blank one. */
    Player get(Console console, long pid) {
        return getAll(console, List.of(pid)).get(0);
    }

    /** Returns one for each pid, in order. */
    List<Player> getAll(Console console, List<Long> pids) {
        Map<Long, Player> found = select("pid IN (?) AND console = ?", pids, console).stream()
                .collect(Collectors.toMap(Player::pid, player -> player));
        return pids.stream()
                .map(pid -> found.getOrDefault(pid, Player.blank(pid, console)))
                .toList();
    }

    private List<Player> select(String condition, Object... arguments) {
        return context.sql()
                .readOnly()
                .query("SELECT " + Player.COLUMNS + " FROM friends_players WHERE " + condition, arguments)
                .list(Player.class);
    }

    /** Whether a player has been here, or has an account. */
    boolean exists(Console console, long pid) {
        return find(console, pid).isPresent() || accounts().byPid(pid).isPresent();
    }

    /** A console can claim any name, so the accounts come first, and a name that several claim finds nobody. */
    Optional<Long> findByName(String name) {
        return accounts()
                .byName(name)
                .map(Account::pid)
                .or(() -> onlyOne("name = ? AND name <> ''", name.toLowerCase(Locale.ROOT)));
    }

    /** The name to show for a player: the one that their console claims, unless it is another account's. */
    String nameOf(long pid, String claimed) {
        boolean anothers = !claimed.isEmpty()
                && accounts()
                        .byName(claimed)
                        .filter(account -> account.pid() != pid)
                        .isPresent();
        return anothers ? Long.toUnsignedString(pid) : claimed;
    }

    /** As with names, a code that several claim finds nobody. */
    Optional<Long> findByLocalCode(long code) {
        return onlyOne("local_code = ? AND local_code <> 0", code);
    }

    /** Sets some columns, which are named with commas between them, and makes the row if there is none. */
    void set(Console console, long pid, String columns, Object... values) {
        context.sql()
                .update(
                        "INSERT INTO friends_players (pid, console, " + columns
                                + ") VALUES (?, ?, ?) ON CONFLICT (pid, console) DO UPDATE SET "
                                + columns.replaceAll("\\w+", "$0 = excluded.$0"),
                        pid,
                        console,
                        List.of(values));
    }

    private Optional<Long> onlyOne(String condition, Object argument) {
        List<Player> found = select(condition + " LIMIT 2", argument);
        return found.size() == 1 ? Optional.of(found.get(0).pid()) : Optional.empty();
    }

    private Accounts accounts() {
        return context.hook(Accounts.class).orElseThrow();
    }
}
