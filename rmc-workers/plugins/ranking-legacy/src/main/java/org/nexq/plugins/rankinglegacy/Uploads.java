package org.nexq.plugins.rankinglegacy;

import java.util.List;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.UniqueIds;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** The methods by which players change their own scores and common data, by their ids in NEX 2. A new score replaces the old. */
@Protocol(
        id = RankingLegacyPlugin.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Uploads(Context context, int maxScores) {
    private static final int MAX_PER_CALL = 100;
    private static final int MAX_PER_CATEGORY = 16;
    private static final int MAX_UNIQUE_IDS = 64;
    private static final int MAX_COMMON_DATA = 1024;

    /** Returns the owner of a unique id that this server has issued, and otherwise the caller. */
    static long ownerOf(Context context, Call call, long uniqueId) {
        return issuedTo(context, uniqueId).orElse(call.caller().pid());
    }

    private static Optional<Long> issuedTo(Context context, long uniqueId) {
        return context.hook(UniqueIds.class)
                .map(hook -> hook.ownersOf(List.of(uniqueId)).get(uniqueId));
    }

    @Method(1)
    short uploadScore(
            Call call, @U32 long uniqueId, Category category, List<@U32 Long> values, @U8 int group, @U32 long param) {
        return uploadScores(call, uniqueId, List.of(new ScoreData(category.id(), values, group, param)));
    }

    @Method(2)
    short uploadScores(Call call, @U32 long uniqueId, @Max(MAX_PER_CALL) List<ScoreData> scores) {
        if (scores.stream().anyMatch(score -> score.values().size() != Score.VALUES)) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "a score has two values");
        }
        // An id that this server never issued is taken only for a player's first score in a category.
        boolean foreign = uniqueId != 0 && issuedTo(context, uniqueId).isEmpty();
        long pid = claim(call, uniqueId);
        Sql sql = call.sql();
        Score.lockCategories(sql, scores.stream().map(ScoreData::category));
        for (ScoreData data : scores) {
            List<Score> own = sql.query(Score.SELECT + "pid = ? AND category = ?", pid, data.category())
                    .list(Score.class);
            List<Score> old =
                    own.stream().filter(score -> score.uniqueId() == uniqueId).toList();
            if (old.isEmpty() && !own.isEmpty() && foreign) {
                throw new NexException(
                        ResultCode.RANKING_PERMISSION_DENIED, "a second unique id must be one that this server issued");
            }
            requireWithin(own.size() - old.size() + 1L, MAX_PER_CATEGORY, "scores in one category");
            Score.remove(sql, old);
            sql.query(
                            "INSERT INTO ranking_legacy_scores (pid, unique_id, category, first_value, second_value, group_value, param) VALUES (?, ?, ?, ?, ?, ?) RETURNING "
                                    + Score.COLUMNS,
                            pid,
                            uniqueId,
                            data.category(),
                            data.values(),
                            data.group(),
                            data.param())
                    .one(Score.class)
                    .addToBoards(sql);
        }
        requireWithin(
                sql.query("SELECT count(*) FROM ranking_legacy_scores WHERE pid = ?", pid)
                        .one(long.class),
                maxScores,
                "scores");
        return Replies.WROTE_ONE;
    }

    @Method(3)
    short deleteScore(Call call, @U32 long uniqueId, Category category) {
        Score.remove(
                call.sql(),
                call.sql()
                        .query(
                                Score.SELECT + "pid = ? AND category = ? AND unique_id = ?",
                                claim(call, uniqueId),
                                category.id(),
                                uniqueId)
                        .list(Score.class));
        return Replies.WROTE_ONE;
    }

    @Method(4)
    short deleteAllScore(Call call, @U32 long uniqueId) {
        Score.remove(
                call.sql(),
                call.sql()
                        .query(Score.SELECT + "pid = ? AND unique_id = ?", claim(call, uniqueId), uniqueId)
                        .list(Score.class));
        return Replies.WROTE_MANY;
    }

    @Method(5)
    short uploadCommonData(Call call, @U32 long uniqueId, byte[] data) {
        if (data.length > MAX_COMMON_DATA) {
            throw new NexException(ResultCode.RANKING_INVALID_DATA_SIZE);
        }
        long pid = claim(call, uniqueId);
        call.sql()
                .update(
                        "INSERT INTO ranking_legacy_common_data VALUES (?, ?, ?) ON CONFLICT (pid, unique_id) DO UPDATE SET data = excluded.data",
                        pid,
                        uniqueId,
                        data);
        requireWithin(
                call.sql()
                        .query("SELECT count(*) FROM ranking_legacy_common_data WHERE pid = ?", pid)
                        .one(long.class),
                MAX_UNIQUE_IDS,
                "unique ids with common data");
        return Replies.WROTE_ONE;
    }

    @Method(6)
    short deleteCommonData(Call call, @U32 long uniqueId) {
        call.sql()
                .update(
                        "DELETE FROM ranking_legacy_common_data WHERE pid = ? AND unique_id = ?",
                        call.caller().pid(),
                        uniqueId);
        return Replies.WROTE_ONE;
    }

    @Method(7)
    short changeGroup(Call call, @U32 long uniqueId, Category category, @U8 int group) {
        if (call.sql()
                        .update(
                                "UPDATE ranking_legacy_scores SET group_value = ? WHERE pid = ? AND category = ? AND unique_id = ?",
                                group,
                                claim(call, uniqueId),
                                category.id(),
                                uniqueId)
                == 0) {
            throw new NexException(
                    category.list().isEmpty() ? ResultCode.RANKING_NOT_FOUND : ResultCode.RANKING_REGISTRATION_ERROR);
        }
        return Replies.WROTE_ONE;
    }

    @Method(8)
    short changeAllGroups(Call call, @U32 long uniqueId, @U8 int group) {
        call.sql()
                .update(
                        "UPDATE ranking_legacy_scores SET group_value = ? WHERE pid = ? AND unique_id = ?",
                        group,
                        claim(call, uniqueId),
                        uniqueId);
        return Replies.WROTE_MANY;
    }

    @Method(17)
    short uploadScoreWithLimit(
            Call call,
            @U32 long uniqueId,
            Category category,
            List<@U32 Long> values,
            @U8 int group,
            @U32 long param,
            @U16 int limit) {
        return uploadScore(call, uniqueId, category, values, group, param);
    }

    @Method(18)
    short uploadScoresWithLimit(Call call, @U32 long uniqueId, @Max(MAX_PER_CALL) List<ScoreData.WithLimit> scores) {
        return uploadScores(
                call,
                uniqueId,
                scores.stream()
                        .map(score -> new ScoreData(score.category(), score.values(), score.group(), score.param()))
                        .toList());
    }

    /** Refuses another player's unique id, takes the caller's lock, and returns their pid. */
    private long claim(Call call, long uniqueId) {
        long pid = call.caller().pid();
        if (ownerOf(context, call, uniqueId) != pid) {
            throw new NexException(ResultCode.RANKING_PERMISSION_DENIED, "the unique id is another player's");
        }
        Score.lockPlayer(call.sql(), pid);
        return pid;
    }

    private static void requireWithin(long count, int limit, String what) {
        if (count > limit) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "a player has at most " + limit + " " + what);
        }
    }
}
