package org.nexq.plugins.ranking;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** The methods by which players change their own scores and common data. Each belongs to a pid and a unique id. */
@Protocol(
        id = Rankings.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
final class Uploads {
    /** Games send at most 255 bytes. */
    static final int MAX_COMMON_DATA = 1024;

    private final RankingSettings settings;
    private final CategoryOrders orders;
    private final UniqueIdRules uniqueIdRules;
    private final Clock clock;

    /** Counts the calls that leave a {@link PendingChanges}, which other players' calls may have to apply. */
    private final RateLimit largeChanges;

    Uploads(Setup setup, RankingSettings settings, CategoryOrders orders, UniqueIdRules uniqueIdRules) {
        this.settings = settings;
        this.orders = orders;
        this.uniqueIdRules = uniqueIdRules;
        this.clock = setup.context().clock();
        this.largeChanges = setup.rateLimit("large-changes", 20, Duration.ofMinutes(1));
    }

    @Method(1)
    void uploadScore(Call call, ScoreData data, @U64 long uniqueId) {
        if (data.groups().length > Score.MAX_GROUPS) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "too many groups");
        }
        Sql sql = call.sql();
        long pid = call.caller().pid();
        boolean foreignId = uniqueIdRules.claim(sql, pid, uniqueId);
        Locks.category(sql, data.category());
        new PendingChanges(sql).applyOf(pid, data.category());
        Order order = orders.forUpload(sql, pid, data.category(), data.order());
        Optional<Score> old = find(sql, pid, data.category(), uniqueId);
        LeaderboardTables.Update boardUpdate = Boards.TABLES.update();
        if (old.isEmpty()) {
            requireRoom(sql, pid, data.category(), foreignId);
        } else if (data.mode() == UpdateMode.IF_BETTER
                && data.order().entry(old.get().value(), 0).key()
                        <= data.order().entry(data.score(), 0).key()) {
            return;
        } else {
            old.get().removeFrom(boardUpdate);
            sql.update("DELETE FROM ranking_scores WHERE id = ?", old.get().id());
        }
        sql.query(
                        """
                        INSERT INTO ranking_scores
                            (pid, unique_id, category, score, sort_order, sent_order, group_values, param, updated)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING
                        """ + Score.COLUMNS,
                        pid,
                        uniqueId,
                        data.category(),
                        data.score(),
                        order,
                        data.order(),
                        data.groups(),
                        data.param(),
                        clock.instant())
                .one(Score.class)
                .addTo(boardUpdate);
        boardUpdate.write(sql);
    }

    @Method(2)
    void deleteScore(Call call, @U32 long category, @U64 long uniqueId) {
        changeOne(call, category, uniqueId, ScoreChange.DELETION);
    }

    @Method(3)
    void deleteAllScores(Call call, @U64 long uniqueId) {
        changeAll(call, uniqueId, ScoreChange.DELETION);
    }

    @Method(4)
    void uploadCommonData(Call call, byte[] data, @U64 long uniqueId) {
        if (data.length > MAX_COMMON_DATA) {
            throw new NexException(ResultCode.RANKING_INVALID_DATA_SIZE);
        }
        Sql sql = call.sql();
        long pid = call.caller().pid();
        boolean foreignId = uniqueIdRules.claim(sql, pid, uniqueId);
        List<Long> inUse = sql.query("SELECT unique_id FROM ranking_common_data WHERE pid = ?", pid)
                .list(Long.class);
        if (!inUse.isEmpty() && !inUse.contains(uniqueId)) {
            if (foreignId && !UniqueIdRules.hasScoreUnder(sql, pid, uniqueId)) {
                throw UniqueIdRules.secondForeignId();
            }
            requireBelow(inUse.size(), RankingSettings.MAX_UNIQUE_IDS, "unique ids with common data");
        }
        sql.update("""
                INSERT INTO ranking_common_data VALUES (?, ?, ?)
                ON CONFLICT (pid, unique_id) DO UPDATE SET data = excluded.data
                """, pid, uniqueId, data);
    }

    @Method(5)
    void deleteCommonData(Call call, @U64 long uniqueId) {
        long pid = call.caller().pid();
        if (call.sql().update("DELETE FROM ranking_common_data WHERE pid = ? AND unique_id = ?", pid, uniqueId) == 0) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
    }

    @Method(6)
    byte[] getCommonData(Call call, @U64 long uniqueId) {
        return call.sql()
                .readOnly()
                .query(
                        "SELECT data FROM ranking_common_data WHERE pid = ? AND unique_id = ?",
                        call.caller().pid(),
                        uniqueId)
                .first(byte[].class)
                .orElseThrow(() -> new NexException(ResultCode.RANKING_NOT_FOUND));
    }

    @Method(7)
    void changeAttributes(Call call, @U32 long category, ScoreAttributes attributes, @U64 long uniqueId) {
        changeOne(call, category, uniqueId, attributes.change());
    }

    @Method(8)
    void changeAllAttributes(Call call, ScoreAttributes attributes, @U64 long uniqueId) {
        changeAll(call, uniqueId, attributes.change());
    }

    private static void changeOne(Call call, long category, long uniqueId, ScoreChange change) {
        Sql sql = call.sql();
        long pid = call.caller().pid();
        Locks.player(sql, pid);
        Locks.category(sql, category);
        new PendingChanges(sql).applyOf(pid, category);
        Score score =
                find(sql, pid, category, uniqueId).orElseThrow(() -> new NexException(ResultCode.RANKING_NOT_FOUND));
        ScoreChange.write(sql, List.of(change.of(score)));
    }

    private void changeAll(Call call, long uniqueId, ScoreChange change) {
        long pid = call.caller().pid();
        String count = "SELECT count(*) FROM ranking_scores WHERE pid = ? AND unique_id = ?";
        if (call.sql().readOnly().query(count, pid, uniqueId).one(long.class) > PendingChanges.BATCH) {
            largeChanges.acquire(call.caller());
        }
        PendingChanges backlog = new PendingChanges(call.sql());
        backlog.add(pid, uniqueId, change);
        backlog.applyOf(pid);
    }

    private void requireRoom(Sql sql, long pid, long category, boolean foreignId) {
        record Counts(long all, long inCategory) {}
        String select = "SELECT count(*), count(*) FILTER (WHERE category = ?) FROM ranking_scores WHERE pid = ?";
        Counts counts = sql.query(select, category, pid).one(Counts.class);
        if (foreignId && counts.inCategory() > 0) {
            throw UniqueIdRules.secondForeignId();
        }
        requireBelow(counts.inCategory(), settings.maxScoresPerCategory(), "scores in one category");
        if (counts.all() >= settings.maxScores()) {
            // Deleted scores still have rows while they are in the backlog. One full set of them is left uncounted.
            long deleted = Math.min(new PendingChanges(sql).deletionsOf(pid), settings.maxScores());
            requireBelow(counts.all() - deleted, settings.maxScores(), "scores");
        }
    }

    private static void requireBelow(long count, int limit, String what) {
        if (count >= limit) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a player has at most " + limit + " " + what);
        }
    }

    private static Optional<Score> find(Sql sql, long pid, long category, long uniqueId) {
        return sql.query(Score.SELECT + "pid = ? AND category = ? AND unique_id = ?", pid, category, uniqueId)
                .first(Score.class);
    }
}
