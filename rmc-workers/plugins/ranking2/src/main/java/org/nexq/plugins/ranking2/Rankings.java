package org.nexq.plugins.ranking2;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Leaderboard.Ties;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U32;

/** The methods that read leaderboards. Equal scores share a rank, and a page with nothing on it is an empty list. */
@Protocol(
        id = Ranking2Plugin.PROTOCOL,
        name = "Ranking2",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Rankings(Context context, Ranking2Settings settings, Seasons seasons) {
    private static final int MAX_PAGE = 100;
    private static final int MAX_LIST = 1000;
    private static final int CALLER_FIRST_IN_TIE = 0x4;

    private record Owned(long pid, long uniqueId, CommonData data) {}

    @Method(5)
    RankingInfo getRanking(Call call, GetParam param) {
        if (param.mode() == GetParam.Mode.FRIENDS) {
            Set<Long> circle = new HashSet<>(Set.of(call.caller().pid()));
            context.hook(Friends.class)
                    .ifPresent(friends ->
                            circle.addAll(friends.friendsOf(call.caller().pid())));
            return among(call, param.page(), circle);
        }
        List<Long> subject = param.mode() == GetParam.Mode.RANGE
                ? List.of()
                : List.of(Uploads.subject(context, call, param.pid(), param.uniqueId()));
        Sql sql = call.sql().readOnly();
        Season season = season(sql, param.page());
        Leaderboard board = season.leaderboard(sql);
        List<Leaderboard.Entry> own = season.scoresOf(sql, subject).stream()
                .filter(score -> param.uniqueId() == 0 || score.uniqueId() == param.uniqueId())
                .map(season::entry)
                .sorted()
                .toList();
        List<Leaderboard.Rank> ranks = switch (param.mode()) {
            case OWN -> board.ranksOf(own, Ties.SHARED);
            case AROUND -> own.isEmpty() ? List.of() : board.around(own.get(0), (int) param.length(), Ties.SHARED);
            default -> board.range(param.offset(), (int) param.length(), Ties.SHARED);
        };
        return info(call, param.page(), season, ranks, board.size());
    }

    @Method(6)
    RankingInfo getRankingByPrincipalId(Call call, GetByListParam param, @Max(MAX_LIST) List<@Pid Long> pids) {
        return among(call, param, pids);
    }

    @Method(value = 7, nonBlocking = true)
    CategorySetting getCategorySetting(@U32 long category) {
        return settings.category(category).setting();
    }

    /** The estimate is exact. */
    @Method(10)
    Estimate getEstimateScoreRank(Call call, Estimate.Param param) {
        Sql sql = call.sql().readOnly();
        Season season = seasons.read(sql, param.category(), param.seasonsBack());
        Leaderboard board = season.leaderboard(sql);
        long rank = board.rankOf(Leaderboard.Entry.of(param.score(), season.ascending(), 0), Ties.SHARED);
        return new Estimate(rank, board.size(), param.score(), param.category(), season.number(), Charts.ALL_SAMPLED);
    }

    /** Ranks some players among themselves. */
    private RankingInfo among(Call call, GetByListParam page, Collection<Long> pids) {
        Sql sql = call.sql().readOnly();
        Season season = season(sql, page);
        Leaderboard board = Leaderboard.of(
                season.scoresOf(sql, pids).stream().map(season::entry).toList());
        return info(call, page, season, board.range(page.offset(), (int) page.length(), Ties.SHARED), board.size());
    }

    private Season season(Sql sql, GetByListParam page) {
        if (page.length() > MAX_PAGE) {
            throw Uploads.invalid("a page has at most " + MAX_PAGE + " scores");
        }
        return seasons.read(sql, page.category(), page.seasonsBack());
    }

    private RankingInfo info(Call call, GetByListParam page, Season season, List<Leaderboard.Rank> ranks, long size) {
        Sql sql = call.sql().readOnly();
        int lowestRank = settings.category(page.category()).lowestRank();
        Map<Long, Score> scores = Score.byId(sql, ranks);
        Map<List<Long>, CommonData> commonData = sql
                .query(
                        "SELECT pid, unique_id, name, mii, data FROM ranking2_common_data WHERE pid IN (?)",
                        scores.values().stream().map(Score::pid).toList())
                .list(Owned.class)
                .stream()
                .collect(Collectors.toMap(each -> List.of(each.pid, each.uniqueId), Owned::data));
        List<RankingInfo.Rank> rows = new ArrayList<>();
        for (Leaderboard.Rank rank : ranks) {
            Score score = Objects.requireNonNull(scores.get(rank.entry().id()));
            if (rank.rank() <= lowestRank) {
                rows.add(new RankingInfo.Rank(
                        score.misc(),
                        score.uniqueId(),
                        score.pid(),
                        rank.rank(),
                        score.value(),
                        commonData
                                .getOrDefault(List.of(score.pid(), score.uniqueId()), CommonData.NONE)
                                .with(page.options())));
            }
        }
        if ((page.sortFlags() & CALLER_FIRST_IN_TIE) != 0) {
            rows.sort(Comparator.comparingLong(RankingInfo.Rank::rank)
                    .thenComparing(row -> row.pid() != call.caller().pid()));
        }
        return new RankingInfo(rows, lowestRank, Math.min(size, lowestRank), season.number());
    }
}
