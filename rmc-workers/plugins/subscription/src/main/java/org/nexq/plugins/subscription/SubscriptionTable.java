package org.nexq.plugins.subscription;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Context;
import org.nexq.api.PlayerData;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;

/** Players' data, privacy levels and watch lists. */
record SubscriptionTable(Context context) implements PlayerData {
    static final Migration SCHEMA = Migration.of(1, """
        CREATE TABLE subscription_data (pid BIGINT PRIMARY KEY, data BYTEA NOT NULL, updated BIGINT NOT NULL);
        CREATE INDEX subscription_data_by_time ON subscription_data (updated);
        CREATE TABLE subscription_privacy (pid BIGINT PRIMARY KEY, level BIGINT NOT NULL);
        CREATE TABLE subscription_targets (pid BIGINT NOT NULL, target BIGINT NOT NULL, added BIGINT NOT NULL, PRIMARY KEY (pid, target));
        CREATE INDEX subscription_watchers ON subscription_targets (target, added);
        """);

    static final int MAX_TARGETS = 500;

    /** How many watchers hear of a change, and how many players are looked at for those who are online. */
    private static final int MAX_CANDIDATES = 1000;

    record Export(Optional<byte[]> data, long privacyLevel, List<@Pid Long> targets) {}

    void put(long pid, byte[] data) {
        context.sql()
                .update(
                        "INSERT INTO subscription_data VALUES (?, ?, ?) ON CONFLICT (pid) DO UPDATE SET data = excluded.data, updated = excluded.updated",
                        pid,
                        data,
                        context.clock().instant());
    }

    boolean clear(long pid) {
        return context.sql().update("DELETE FROM subscription_data WHERE pid = ?", pid) > 0;
    }

    List<SubscriptionData> dataOf(Collection<Long> pids) {
        return context.sql()
                .readOnly()
                .query("SELECT pid, data FROM subscription_data WHERE pid IN (?) ORDER BY updated DESC, pid", pids)
                .list(SubscriptionData.class);
    }

    /** The other players who have changed their data most recently. */
    List<Long> recentlyChangedExcept(long pid) {
        return pids(
                "SELECT pid FROM subscription_data WHERE pid <> ? ORDER BY updated DESC LIMIT " + MAX_CANDIDATES, pid);
    }

    List<Long> targetsOf(long pid) {
        return pids("SELECT target FROM subscription_targets WHERE pid = ? ORDER BY target", pid);
    }

    List<Long> watchersOf(long pid) {
        return pids(
                "SELECT pid FROM subscription_targets WHERE target = ? ORDER BY added DESC LIMIT " + MAX_CANDIDATES,
                pid);
    }

    void addTargets(long pid, List<Long> targets) {
        Sql sql = lock(pid);
        sql.batch(
                "INSERT INTO subscription_targets VALUES (?, ?, ?) ON CONFLICT (pid, target) DO UPDATE SET added = excluded.added",
                targets.stream()
                        .map(target -> List.of(pid, target, context.clock().instant()))
                        .toList());
        if (targetsOf(pid).size() > MAX_TARGETS) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a player watches at most " + MAX_TARGETS + " others");
        }
    }

    void removeTargets(long pid, List<Long> targets) {
        lock(pid).update("DELETE FROM subscription_targets WHERE pid = ? AND target IN (?)", pid, targets);
    }

    void clearTargets(long pid) {
        lock(pid).update("DELETE FROM subscription_targets WHERE pid = ?", pid);
    }

    long privacyLevel(long pid) {
        return context.sql()
                .readOnly()
                .query("SELECT level FROM subscription_privacy WHERE pid = ?", pid)
                .first(Long.class)
                .orElse(0L);
    }

    void setPrivacyLevel(long pid, long level) {
        context.sql()
                .update(
                        "INSERT INTO subscription_privacy VALUES (?, ?) ON CONFLICT (pid) DO UPDATE SET level = excluded.level",
                        pid,
                        level);
    }

    @Override
    public Export export(long pid) {
        return new Export(
                dataOf(List.of(pid)).stream().findAny().map(SubscriptionData::data), privacyLevel(pid), targetsOf(pid));
    }

    @Override
    public boolean erase(long pid) {
        lock(pid).update("DELETE FROM subscription_targets WHERE pid = ? OR target = ?", pid, pid);
        context.sql().update("DELETE FROM subscription_privacy WHERE pid = ?", pid);
        clear(pid);
        return false;
    }

    private Sql lock(long pid) {
        context.sql().lock("subscription:" + pid);
        return context.sql();
    }

    private List<Long> pids(String query, long pid) {
        return context.sql().readOnly().query(query, pid).list(Long.class);
    }
}
