package org.nexq.plugins.ranking2;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.UniqueIds;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U64;

/** The methods for a player's scores and common data. Each belongs to a pid and a unique id. */
@Protocol(
        id = Ranking2Plugin.PROTOCOL,
        name = "Ranking2",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Uploads(Context context, Ranking2Settings settings, Seasons seasons) {
    private static final int MAX_SCORES_PER_CALL = 20;

    static NexException invalid(String reason) {
        return new NexException(ResultCode.named("Ranking2::InvalidArgument"), reason);
    }

    static void lockPlayer(Sql sql, long pid) {
        sql.lock("ranking2:player:" + pid);
    }

    /** Returns whom a request means: the player that it names, or else the unique id's owner, or else the caller. */
    static long subject(Context context, Call call, long pid, long uniqueId) {
        return pid != 0 ? pid : ownerOf(context, uniqueId).orElse(call.caller().pid());
    }

    private static Optional<Long> ownerOf(Context context, long uniqueId) {
        return context.hook(UniqueIds.class)
                .filter(hook -> uniqueId != 0)
                .map(hook -> hook.ownersOf(List.of(uniqueId)).get(uniqueId));
    }

    @Method(1)
    void putScore(Call call, List<ScoreData> scores, @U64 long uniqueId) {
        if (scores.size() > MAX_SCORES_PER_CALL) {
            throw invalid("a call has at most " + MAX_SCORES_PER_CALL + " scores");
        }
        for (ScoreData data : scores) {
            Category rules = settings.category(data.category());
            if (data.score() < rules.minScore() || data.score() > rules.maxScore()) {
                throw new NexException(
                        ResultCode.named("Ranking2::InvalidScore"), "the score is out of the category's range");
            }
        }
        long pid = call.caller().pid();
        boolean foreign = claim(call, uniqueId);
        boolean more = false;
        for (ScoreData data : scores.stream()
                .sorted(Comparator.comparingLong(ScoreData::category))
                .toList()) {
            more |= put(call.sql(), pid, uniqueId, foreign, data);
        }
        if (more) {
            requireWithin(
                    call.sql()
                            .query("SELECT count(*) FROM ranking2_scores WHERE pid = ?", pid)
                            .one(long.class),
                    settings.maxScores(),
                    "scores");
        }
    }

    /** A player who has none gets empty data. */
    @Method(2)
    CommonData getCommonData(Call call, int options, @Pid long pid, @U64 long uniqueId) {
        return call.sql()
                .readOnly()
                .query(
                        "SELECT name, mii, data FROM ranking2_common_data WHERE pid = ? AND unique_id = ?",
                        subject(context, call, pid, uniqueId),
                        uniqueId)
                .first(CommonData.class)
                .orElse(CommonData.NONE)
                .with(options);
    }

    @Method(3)
    void putCommonData(Call call, CommonData data, @U64 long uniqueId) {
        if (!data.isWithinLimits()) {
            throw invalid("common data has a name of up to 16 characters, a Mii of 256 bytes, and 100 more bytes");
        }
        long pid = call.caller().pid();
        claim(call, uniqueId);
        call.sql().update("""
        INSERT INTO ranking2_common_data VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (pid, unique_id) DO UPDATE SET name = excluded.name, mii = excluded.mii, data = excluded.data
        """, pid, uniqueId, data.name(), data.mii(), data.data());
        requireWithin(
                call.sql()
                        .query("SELECT count(*) FROM ranking2_common_data WHERE pid = ?", pid)
                        .one(long.class),
                Ranking2Settings.MAX_UNIQUE_IDS,
                "unique ids with common data");
    }

    @Method(4)
    void deleteCommonData(Call call, @U64 long uniqueId) {
        call.sql()
                .update(
                        "DELETE FROM ranking2_common_data WHERE pid = ? AND unique_id = ?",
                        call.caller().pid(),
                        uniqueId);
    }

    /** Returns whether the player has one more score than before. */
    private boolean put(Sql sql, long pid, long uniqueId, boolean foreign, ScoreData data) {
        Season season = seasons.open(sql, data.category());
        List<Score> own = season.scoresOf(sql, List.of(pid));
        List<Score> old =
                own.stream().filter(score -> score.uniqueId() == uniqueId).toList();
        if (old.isEmpty() && !own.isEmpty() && foreign) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID, "a second unique id must be one that this server issued");
        } else if (old.isEmpty()) {
            requireWithin(own.size() + 1L, settings.maxScoresPerCategory(), "scores in one category");
        } else if (settings.category(data.category()).keep() == Category.Keep.BEST
                && season.entry(old.get(0)).key()
                        <= Leaderboard.Entry.of(data.score(), season.ascending(), 0)
                                .key()) {
            return false;
        } else {
            season.remove(sql, old);
        }
        long id = sql.query(
                        "INSERT INTO ranking2_scores (board, pid, unique_id, score, misc, updated) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                        season.board(),
                        pid,
                        uniqueId,
                        data.score(),
                        data.misc(),
                        context.clock().instant())
                .one(long.class);
        LeaderboardTables.Update update = Season.BOARDS.update();
        update.add(season.board(), Leaderboard.Entry.of(data.score(), season.ascending(), id), data.score());
        update.write(sql);
        return old.isEmpty();
    }

    /**
     * Refuses another player's unique id, and takes the caller's lock.
     *
     * @return whether the id is foreign: one that this server never issued
     */
    private boolean claim(Call call, long uniqueId) {
        long pid = call.caller().pid();
        Optional<Long> owner = ownerOf(context, uniqueId);
        if (owner.orElse(pid) != pid) {
            throw new NexException(ResultCode.RENDEZVOUS_INVALID_UNIQUE_ID, "the unique id is another player's");
        }
        lockPlayer(call.sql(), pid);
        return uniqueId != 0 && owner.isEmpty();
    }

    private static void requireWithin(long count, int limit, String what) {
        if (count > limit) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a player has at most " + limit + " " + what);
        }
    }
}
