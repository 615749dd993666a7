package org.nexq.internal.moderation;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import org.nexq.api.store.Sql;
import org.nexq.internal.control.BanRow;
import org.nexq.internal.envelope.AccessList;
import org.nexq.internal.envelope.Operation;
import org.nexq.internal.process.Failure;

/** The stored bans and maintenance. The empty name stands for all games. */
record BanTable(Sql sql, Instant now) {
    private static final int MAX_BANS = 100_000;
    private static final long NEVER = Long.MAX_VALUE;

    private record Stored(long pid, String game, String reason, Instant since, long expiresMs) {
        BanRow shown() {
            return new BanRow(
                    new BigInteger(Long.toUnsignedString(pid)),
                    game.isEmpty() ? null : game,
                    reason,
                    since.toString(),
                    expiresMs == NEVER ? null : Instant.ofEpochMilli(expiresMs).toString());
        }
    }

    /** Replaces the player's ban for the same games. A ban for all replaces those for single games too. */
    BanRow ban(Operation.Ban ban) {
        beginChange();
        if (!ban.game().isEmpty() && list(ban.game(), ban.pid()).stream().anyMatch(other -> other.game() == null)) {
            throw Failure.runtime("Player " + Long.toUnsignedString(ban.pid())
                    + " is banned in all games; lift that first, or leave --game out.");
        }
        sql.update(
                "DELETE FROM nexq_bans WHERE expires <= ? OR (pid = ? AND ? IN (game, ''))",
                now,
                ban.pid(),
                ban.game());
        if (sql.query("SELECT count(*) FROM nexq_bans").one(long.class) >= MAX_BANS) {
            throw Failure.runtime("There are " + MAX_BANS + " bans already; lift some first.");
        }
        long expiresMs = ban.durationMs() == 0 ? NEVER : now.toEpochMilli() + ban.durationMs();
        sql.update("INSERT INTO nexq_bans VALUES (?, ?, ?, ?, ?)", ban.pid(), ban.game(), ban.reason(), now, expiresMs);
        return new Stored(ban.pid(), ban.game(), ban.reason(), now, expiresMs).shown();
    }

    int unban(String game, long pid) {
        beginChange();
        String player = "Player " + Long.toUnsignedString(pid);
        List<BanRow> bans = list(game, pid);
        if (bans.isEmpty()) {
            throw Failure.runtime(player + " is not banned" + (game.isEmpty() ? "." : " in " + game + "."));
        } else if (!game.isEmpty() && bans.stream().anyMatch(ban -> ban.game() == null)) {
            throw Failure.runtime(player + " is banned in all games; leave --game out to lift that.");
        }
        sql.update("DELETE FROM nexq_bans WHERE pid = ? AND ? IN (game, '')", pid, game);
        return bans.size();
    }

    List<BanRow> list(String game, long pid) {
        return sql.query("""
                SELECT pid, game, reason, since, expires FROM nexq_bans
                WHERE expires > ? AND ? IN (pid, 0) AND (game = '' OR ? IN (game, '')) ORDER BY since, pid
                """, now, pid, game).list(Stored.class).stream()
                .map(Stored::shown)
                .toList();
    }

    boolean setMaintenance(String game, boolean on) {
        beginChange();
        if (!on && !game.isEmpty() && maintenance().contains("")) {
            throw Failure.runtime("Maintenance is on for all games; leave --game out to end that.");
        }
        sql.update("DELETE FROM nexq_maintenance WHERE ? IN (game, '')", game);
        if (on) {
            sql.update("INSERT INTO nexq_maintenance VALUES (?)", game);
        }
        return on;
    }

    long version() {
        return sql.query("SELECT access_version FROM nexq_state").one(long.class);
    }

    AccessList read() {
        return new AccessList(
                version(),
                sql.query("SELECT game, pid, expires FROM nexq_bans WHERE expires > ?", now)
                        .list(AccessList.Ban.class),
                maintenance());
    }

    private List<String> maintenance() {
        return sql.query("SELECT game FROM nexq_maintenance").list(String.class);
    }

    /** The row's lock lets one change through at a time. */
    private void beginChange() {
        sql.update("UPDATE nexq_state SET access_version = access_version + 1");
    }
}
