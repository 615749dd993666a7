package org.nexq.plugins.ranking;

import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nexq.api.Call;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** The methods by which players change their own scores and common data. Each belongs to a pid and a unique id. */
@Protocol(
        id = Rankings.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP})
final class Uploads {
    /** NEX has flags for four groups, and games use two. */
    private static final int MAX_GROUPS = 4;

    /** Games send at most 255 bytes. */
    private static final int MAX_COMMON_DATA = 1024;

    /** Of one player: in one category, or with common data. */
    private static final int MAX_UNIQUE_IDS = 64;

    enum UpdateMode {
        IF_BETTER,
        ALWAYS
    }

    record ScoreData(
            @U32 long category,
            @U32 long score,
            @U8 Order order,
            @U8 UpdateMode mode,
            byte[] groups,
            @U64 long param) {}

    /** Bits 0 to 3 of the flags pick the groups to change. */
    record Attributes(@U8 int flags, byte[] groups, @U64 long param) {
        private static final int PARAM = 0x10;

        Score applyTo(Score score) {
            byte[] changed = score.groups();
            for (int index = 0; index < MAX_GROUPS; index++) {
                if ((flags & (1 << index)) != 0 && index < groups.length) {
                    changed = Arrays.copyOf(changed, Math.max(changed.length, index + 1));
                    changed[index] = groups[index];
                }
            }
            return score.withAttributes(changed, (flags & PARAM) != 0 ? param : score.param());
        }
    }

    private final RankingSettings settings;
    private final Clock clock;

    Uploads(RankingSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
    }

    @Method(1)
    public void uploadScore(Call call, ScoreData data, @U64 long uniqueId) {
        if (data.groups().length > MAX_GROUPS) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "too many groups");
        }
        Sql sql = call.sql();
        List<Score> old = own(call, data.category(), uniqueId);
        requireOrder(sql, data);
        Filing filing = new Filing();
        if (old.isEmpty()) {
            requireRoom(call, data.category());
        } else if (data.mode() == UpdateMode.IF_BETTER
                && old.get(0).entry().sortKey() <= data.order().sortKey(data.score())) {
            return;
        }
        delete(sql, old, filing);
        filing.add(sql.query(
                        "INSERT INTO ranking_scores (pid, unique_id, category, score, sort_order, group_values, param, updated)"
                                + " VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING " + Score.COLUMNS,
                        call.caller().pid(),
                        uniqueId,
                        data.category(),
                        data.score(),
                        data.order(),
                        data.groups(),
                        data.param(),
                        clock.instant())
                .one(Score.class));
        filing.write(sql);
    }

    @Method(2)
    public void deleteScore(Call call, @U32 long category, @U64 long uniqueId) {
        delete(call.sql(), found(own(call, category, uniqueId)));
    }

    @Method(3)
    public void deleteAllScores(Call call, @U64 long uniqueId) {
        delete(call.sql(), own(call, uniqueId));
    }

    @Method(4)
    public void uploadCommonData(Call call, byte[] data, @U64 long uniqueId) {
        if (data.length > MAX_COMMON_DATA) {
            throw new NexException(ResultCode.RANKING_INVALID_DATA_SIZE);
        }
        long pid = lockPlayer(call);
        call.sql().update("""
                INSERT INTO ranking_common_data VALUES (?, ?, ?)
                ON CONFLICT (pid, unique_id) DO UPDATE SET data = excluded.data
                """, pid, uniqueId, data);
        if (call.sql()
                        .query("SELECT count(*) FROM ranking_common_data WHERE pid = ?", pid)
                        .one(long.class)
                > MAX_UNIQUE_IDS) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED);
        }
    }

    @Method(5)
    public void deleteCommonData(Call call, @U64 long uniqueId) {
        long pid = call.caller().pid();
        if (call.sql().update("DELETE FROM ranking_common_data WHERE pid = ? AND unique_id = ?", pid, uniqueId) == 0) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
    }

    @Method(6)
    public byte[] getCommonData(Call call, @U64 long uniqueId) {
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
    public void changeAttributes(Call call, @U32 long category, Attributes attributes, @U64 long uniqueId) {
        change(call.sql(), found(own(call, category, uniqueId)), attributes);
    }

    @Method(8)
    public void changeAllAttributes(Call call, Attributes attributes, @U64 long uniqueId) {
        change(call.sql(), own(call, uniqueId), attributes);
    }

    private void requireOrder(Sql sql, ScoreData data) {
        sql.lock("ranking:category:" + data.category());
        Order order = new Board(sql, Board.id(data.category()))
                .best()
                .map(Score::order)
                .orElse(settings.orders().getOrDefault(data.category(), data.order()));
        if (order != data.order()) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "the category has the other order");
        }
    }

    private void requireRoom(Call call, long category) {
        record Counts(long all, long inCategory) {}
        String select = "SELECT count(*), count(*) FILTER (WHERE category = ?) FROM ranking_scores WHERE pid = ?";
        Counts counts = call.sql().query(select, category, call.caller().pid()).one(Counts.class);
        if (counts.all() >= settings.maxScores() || counts.inCategory() >= MAX_UNIQUE_IDS) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED);
        }
    }

    private static void change(Sql sql, List<Score> scores, Attributes attributes) {
        Filing filing = new Filing();
        List<List<Object>> rows = new ArrayList<>();
        for (Score score : scores) {
            Score changed = attributes.applyTo(score);
            filing.remove(score);
            filing.add(changed);
            rows.add(List.of(changed.groups(), changed.param(), changed.id()));
        }
        sql.batch("UPDATE ranking_scores SET group_values = ?, param = ? WHERE id = ?", rows);
        filing.write(sql);
    }

    private static void delete(Sql sql, List<Score> scores) {
        Filing filing = new Filing();
        delete(sql, scores, filing);
        filing.write(sql);
    }

    private static void delete(Sql sql, List<Score> scores, Filing filing) {
        scores.forEach(filing::remove);
        sql.batch(
                "DELETE FROM ranking_scores WHERE id = ?",
                scores.stream().map(score -> List.of(score.id())).toList());
    }

    private static List<Score> own(Call call, long category, long uniqueId) {
        return call.sql()
                .query(
                        Score.SELECT + "pid = ? AND category = ? AND unique_id = ?",
                        lockPlayer(call),
                        category,
                        uniqueId)
                .list(Score.class);
    }

    private static List<Score> own(Call call, long uniqueId) {
        return call.sql()
                .query(Score.SELECT + "pid = ? AND unique_id = ?", lockPlayer(call), uniqueId)
                .list(Score.class);
    }

    private static List<Score> found(List<Score> scores) {
        if (scores.isEmpty()) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
        return scores;
    }

    /** One player may have several connections. Returns the pid. */
    private static long lockPlayer(Call call) {
        long pid = call.caller().pid();
        call.sql().lock("ranking:player:" + pid);
        return pid;
    }
}
