package org.nexq.plugins.ranking;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Leaderboard;
import org.nexq.model.DateTime;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** The methods that read leaderboards. A page with nothing on it is {@code Ranking::NotFound}. */
@Protocol(
        id = Rankings.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
final class Rankings {
    static final int PROTOCOL = 112;

    /** How far down a category can be read by offset, as on Nintendo's servers. */
    private static final int TOP = 1000;

    private static final int MAX_LIST = 1000;
    private static final int MAX_CATEGORIES = 32;
    private static final int MAX_PAGE = 255;

    /** Of all the pages in one reply together. */
    private static final int MAX_ROWS = 2048;

    /** How long a game may keep a "cached" page, which is in fact always fresh. */
    private static final Duration KEEP = Duration.ofMinutes(5);

    private final Context context;
    private final UniqueIdRules uniqueIdRules;

    Rankings(Context context, UniqueIdRules uniqueIdRules) {
        this.context = context;
        this.uniqueIdRules = uniqueIdRules;
    }

    @Method(9)
    RankingResult getRanking(
            Call call, @U8 RankingMode mode, @U32 long category, OrderParam param, @U64 long uniqueId, @Pid long pid) {
        Lookup lookup = lookup(call, category, param);
        long caller = call.caller().pid();
        return found(
                switch (mode) {
                    case TOP -> top(lookup);
                    case AROUND -> lookup.around(lookup.board(), subject(lookup, caller, pid, uniqueId));
                    case OWN -> lookup.only(lookup.board(), subject(lookup, caller, pid, uniqueId));
                    case FRIENDS_TOP, FRIENDS_AROUND ->
                        among(lookup, lookup.ofPlayers(withFriends(caller)), mode, caller, uniqueId);
                });
    }

    @Method(10)
    @U32
    long getApproxOrder(
            Call call, @U32 long category, OrderParam param, @U32 long score, @U64 long uniqueId, @Pid long pid) {
        return lookup(call, category, param).rankOf(score);
    }

    /** Bits 0 to 4 of the flags ask for the count, sum, lowest, highest and mean. The others are answered with 0. */
    @Method(11)
    RankingStats getStats(Call call, @U32 long category, OrderParam param, int flags) {
        Lookup lookup = lookup(call, category, param);
        long size = lookup.board().size();
        if (size == 0) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
        double best = (double) lookup.scoreAt(0).orElseThrow().value();
        double worst = (double) lookup.scoreAt(size - 1).orElseThrow().value();
        double count = (double) size;
        double sum = (double) Boards.TABLES.sum(lookup.sql(), param.board(category));
        double[] all = {count, sum, Math.min(best, worst), Math.max(best, worst), sum / count};
        return new RankingStats(IntStream.range(0, all.length)
                .mapToObj(i -> (flags & (1 << i)) != 0 ? all[i] : 0)
                .toList());
    }

    @Method(value = 12, name = "GetRankingByPIDList")
    RankingResult getRankingByPidList(
            Call call,
            @Max(MAX_LIST) List<@Pid Long> pids,
            @U8 RankingMode mode,
            @U32 long category,
            OrderParam param,
            @U64 long uniqueId) {
        Lookup lookup = lookup(call, category, param);
        return found(among(lookup, lookup.ofPlayers(pids), mode, call.caller().pid(), uniqueId));
    }

    @Method(13)
    RankingResult getRankingByUniqueIdList(
            Call call,
            @Max(MAX_LIST) List<@U64 Long> uniqueIds,
            @U8 RankingMode mode,
            @U32 long category,
            OrderParam param,
            @U64 long uniqueId) {
        Lookup lookup = lookup(call, category, param);
        return found(among(
                lookup, ofUniqueIds(lookup, uniqueIds), mode, call.caller().pid(), uniqueId));
    }

    @Method(14)
    CachedResult getCachedTopXRanking(Call call, @U32 long category, OrderParam param) {
        return cached(found(top(lookup(call, category, param))));
    }

    /** An empty category gets an empty page, rather than failing the others. */
    @Method(15)
    List<CachedResult> getCachedTopXRankings(
            Call call, @Max(MAX_CATEGORIES) List<@U32 Long> categories, @Max(MAX_CATEGORIES) List<OrderParam> params) {
        if (categories.size() != params.size()) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "each category needs its order parameters");
        }
        new PendingChanges(call.sql()).applyIn(categories);
        List<CachedResult> pages = new ArrayList<>();
        int rows = 0;
        for (int i = 0; i < params.size(); i++) {
            RankingResult page = top(new Lookup(call.sql().readOnly(), categories.get(i), params.get(i)));
            rows += page.ranks().size();
            if (rows > MAX_ROWS) {
                throw new NexException(
                        ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "the pages come to more than " + MAX_ROWS + " scores");
            }
            pages.add(cached(page));
        }
        return pages;
    }

    private static Lookup lookup(Call call, long category, OrderParam param) {
        new PendingChanges(call.sql()).applyIn(List.of(category));
        return new Lookup(call.sql().readOnly(), category, param);
    }

    private List<Score> ofUniqueIds(Lookup lookup, List<Long> uniqueIds) {
        return uniqueIdRules.ofOwners(lookup.ofUniqueIds(uniqueIds));
    }

    private static RankingResult top(Lookup lookup) {
        OrderParam param = lookup.param();
        if (param.offset() > TOP) {
            throw new NexException(ResultCode.RANKING_INVALID_ARGUMENT, "the offset is past the top " + TOP);
        }
        return lookup.range(lookup.board(), (int) Math.min(param.length(), TOP - param.offset()));
    }

    /** Ranks some scores among themselves. */
    private static RankingResult among(
            Lookup lookup, List<Score> scores, RankingMode mode, long caller, long uniqueId) {
        Leaderboard selection = Leaderboard.of(scores.stream().map(Score::entry).toList());
        List<Score> own =
                narrow(scores.stream().filter(score -> score.pid() == caller).toList(), uniqueId);
        return switch (mode) {
            case TOP, FRIENDS_TOP -> lookup.range(selection, lookup.param().length());
            case AROUND, FRIENDS_AROUND -> lookup.around(selection, own);
            case OWN -> lookup.only(selection, own);
        };
    }

    /** Finds the scores of whoever a request names by pid, by unique id or by both; otherwise the caller's. */
    private List<Score> subject(Lookup lookup, long caller, long pid, long uniqueId) {
        List<Score> scores = narrow(lookup.ofPlayers(List.of(pid == 0 ? caller : pid)), uniqueId);
        if (scores.isEmpty() && pid == 0) {
            return ofUniqueIds(lookup, List.of(uniqueId)).stream().min(Comparator.comparingLong(Score::id)).stream()
                    .toList();
        }
        return scores;
    }

    private static List<Score> narrow(List<Score> scores, long uniqueId) {
        return scores.stream()
                .filter(score -> uniqueId == 0 || score.uniqueId() == uniqueId)
                .toList();
    }

    private Set<Long> withFriends(long pid) {
        Set<Long> pids = new HashSet<>(Set.of(pid));
        context.hook(Friends.class).ifPresent(friends -> pids.addAll(friends.friendsOf(pid)));
        return pids;
    }

    private CachedResult cached(RankingResult result) {
        Instant now = context.clock().instant();
        return new CachedResult(result, DateTime.of(now), DateTime.of(now.plus(KEEP)), MAX_PAGE);
    }

    private static RankingResult found(RankingResult result) {
        if (result.ranks().isEmpty()) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
        return result;
    }
}
