package org.nexq.plugins.friends;

import java.util.List;
import java.util.Set;
import org.nexq.api.Context;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;
import org.nexq.model.Pid;

/** Players' friend lists and block lists. Two players are friends while each is on the other's list. */
record FriendTable(Context context) {
    static final int MAX_FRIENDS = 100;

    private static final String BOTH_WAYS =
            " JOIN friends_entries b ON b.pid = a.friend AND b.console = a.console AND b.friend = a.pid WHERE a.pid = ?";

    record Entry(@Pid long pid, DateTime since, boolean mutual) {}

    record Block(@Pid long pid, GameKey game, DateTime since) {}

    /** Every change to lists and requests takes this lock, since most concern two players, and they are rare. */
    Sql lock() {
        context.sql().lock("friends");
        return context.sql();
    }

    List<Entry> list(Console console, long pid) {
        return context.sql()
                .readOnly()
                .query(
                        "SELECT a.friend, a.since, b.pid IS NOT NULL FROM friends_entries a LEFT" + BOTH_WAYS
                                + " AND a.console = ? ORDER BY a.friend",
                        pid,
                        console)
                .list(Entry.class);
    }

    List<Long> of(Console console, long pid) {
        return list(console, pid).stream().filter(Entry::mutual).map(Entry::pid).toList();
    }

    /** A block on the Wii U also outweighs a friendship on the 3DS. */
    Set<Long> ofEitherConsole(long pid) {
        return Set.copyOf(context.sql()
                .readOnly()
                .query(
                        "SELECT a.friend FROM friends_entries a" + BOTH_WAYS
                                + " AND NOT EXISTS (SELECT 1 FROM friends_blocks k WHERE k.pid = a.pid AND k.blocked = a.friend) AND NOT EXISTS (SELECT 1 FROM friends_blocks k WHERE k.pid = a.friend AND k.blocked = a.pid)",
                        pid)
                .list(Long.class));
    }

    void add(Console console, long pid, long friend, DateTime since) {
        context.sql()
                .update(
                        "INSERT INTO friends_entries VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        pid,
                        console,
                        friend,
                        since);
    }

    boolean remove(Console console, long pid, long friend) {
        return context.sql()
                        .update(
                                "DELETE FROM friends_entries WHERE pid = ? AND console = ? AND friend = ?",
                                pid,
                                console,
                                friend)
                > 0;
    }

    List<Block> blocksOf(long pid) {
        return context.sql()
                .readOnly()
                .query(
                        "SELECT blocked, title, title_version, since FROM friends_blocks WHERE pid = ? ORDER BY blocked",
                        pid)
                .list(Block.class);
    }

    boolean hasBlocked(long pid, long other) {
        return context.sql()
                .readOnly()
                .query("SELECT 1 FROM friends_blocks WHERE pid = ? AND blocked = ?", pid, other)
                .exists();
    }

    void block(long pid, Block block) {
        unblock(pid, block.pid);
        context.sql()
                .update(
                        "INSERT INTO friends_blocks VALUES (?, ?, ?, ?, ?)",
                        pid,
                        block.pid,
                        block.game.titleId(),
                        block.game.version(),
                        block.since);
    }

    boolean unblock(long pid, long other) {
        return context.sql().update("DELETE FROM friends_blocks WHERE pid = ? AND blocked = ?", pid, other) > 0;
    }
}
