package org.nexq.plugins.ranking2;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.Sql;
import org.nexq.model.DateTime;

/** Histograms of a category's scores. A chart that the config does not describe spans the category of its own number. */
@Protocol(
        id = Ranking2Plugin.PROTOCOL,
        name = "Ranking2",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Charts(Context context, Ranking2Settings settings, Seasons seasons) {
    /** A sampling rate, in percent. */
    static final int ALL_SAMPLED = 100;

    private static final int MAX_CHARTS = 20;
    private static final int DEFAULT_BINS = 20;

    @Method(8)
    ChartInfo getRankingChart(Call call, ChartInfo.Param param) {
        Sql sql = call.sql().readOnly();
        Optional<Ranking2Settings.Chart> described =
                Optional.ofNullable(settings.charts().get(param.index()));
        Season season = seasons.read(
                sql, described.map(Ranking2Settings.Chart::category).orElse(param.index()), param.seasonsBack());
        Leaderboard board = season.leaderboard(sql);
        long size = board.size();
        long best = scoreAt(season, board, 0);
        long worst = scoreAt(season, board, Math.max(0, size - 1));
        long lowest = Math.min(best, worst);
        long highest = Math.max(best, worst);
        Ranking2Settings.Chart chart = described.orElseGet(() -> new Ranking2Settings.Chart(
                season.category(), lowest, (highest - lowest) / DEFAULT_BINS + 1, DEFAULT_BINS));
        long[] below = LongStream.rangeClosed(0, chart.bins())
                .map(edge -> countBelow(season, board, size, chart.lowest() + edge * chart.width()))
                .toArray();
        return new ChartInfo(
                DateTime.of(context.clock().instant()),
                param.index(),
                season.category(),
                season.number(),
                chart.bins(),
                ALL_SAMPLED,
                season.ascending(),
                size,
                highest,
                lowest,
                scoreAt(season, board, size / 2),
                size == 0 ? 0 : (double) Season.BOARDS.sum(sql, season.board()) / (double) size,
                Math.min(Category.MAX_SCORE, chart.lowest() + chart.bins() * chart.width() - 1),
                chart.lowest(),
                chart.width(),
                0,
                0,
                IntStream.range(0, chart.bins())
                        .mapToObj(bin -> below[bin + 1] - below[bin])
                        .toList());
    }

    @Method(9)
    List<ChartInfo> getRankingCharts(Call call, List<ChartInfo.Param> params) {
        if (params.size() > MAX_CHARTS) {
            throw Uploads.invalid("a call has at most " + MAX_CHARTS + " charts");
        }
        return params.stream().map(param -> getRankingChart(call, param)).toList();
    }

    private static long scoreAt(Season season, Leaderboard board, long offset) {
        return board.range(offset, 1, Leaderboard.Ties.ORDINAL).stream()
                .mapToLong(rank -> rank.entry().score(season.ascending()))
                .sum();
    }

    private static long countBelow(Season season, Leaderboard board, long size, long score) {
        if (size == 0 || score == 0) {
            return 0;
        } else if (score > Category.MAX_SCORE) {
            return size;
        }
        long better = board.rankOf(
                        Leaderboard.Entry.of(season.ascending() ? score : score - 1, season.ascending(), 0),
                        Leaderboard.Ties.SHARED)
                - 1;
        return season.ascending() ? better : size - better;
    }
}
