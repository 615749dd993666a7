package org.nexq.plugins.rankinglegacy;

import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Endpoint;
import org.nexq.api.Friends;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Leaderboard;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** The methods that read leaderboards, by their ids in NEX 2. A page with nothing on it is {@code Ranking::NotFound}. */
@Protocol(
        id = RankingLegacyPlugin.PROTOCOL,
        name = "Ranking",
        endpoints = {Endpoint.SECURE, Endpoint.HPP},
        restartable = true)
record Rankings(Context context) {
    /** NEX 1 keeps a name in common data, and reads this many bytes even if there is none. */
    private static final int NEX1_COMMON_DATA = 20;

    private record Listed(Score score, byte @Nullable [] commonData) {}

    @Method(10)
    Replies.Values getTopScore(Call call, @U32 long uniqueId, Category category) {
        return new Replies.Values(
                Replies.READ_ONE, score(call, uniqueId, category).values());
    }

    @Method(11)
    Replies.CommonData getCommonData(Call call, @U32 long uniqueId) {
        long owner = Uploads.ownerOf(context, call, uniqueId);
        return new Replies.CommonData(
                Replies.READ_ONE,
                call.sql()
                        .readOnly()
                        .query(
                                "SELECT data FROM ranking_legacy_common_data WHERE pid = ? AND unique_id = ?",
                                owner,
                                uniqueId)
                        .first(byte[].class)
                        .orElseGet(this::noCommonData));
    }

    @Method(12)
    Replies.Group getGroup(Call call, @U32 long uniqueId, Category category) {
        return new Replies.Group(
                Replies.READ_ONE, score(call, uniqueId, category).group());
    }

    @Method(13)
    Replies.Count getRank(Call call, @U32 long uniqueId, Category category, OrderParam order) {
        Leaderboard.Entry entry = score(call, uniqueId, category).entry(order.index(), order.descending());
        return new Replies.Count(Replies.READ_ONE, board(call, category, order).rankOf(entry, order.ties()));
    }

    @Method(14)
    Replies.Page getScore(
            Call call, @U8 Mode mode, Category category, OrderParam order, @U32 long offset, @U8 int length) {
        long pid = call.caller().pid();
        Leaderboard board = board(call, category, order);
        if (mode == Mode.FRIENDS_TOP || mode == Mode.FRIENDS_AROUND) {
            Set<Long> circle = new HashSet<>(Set.of(pid));
            context.hook(Friends.class).ifPresent(friends -> circle.addAll(friends.friendsOf(pid)));
            board = Leaderboard.of(entries(call, circle, category, order));
        }
        List<Leaderboard.Entry> own = entries(call, List.of(pid), category, order);
        return page(
                call,
                switch (mode) {
                    case TOP, FRIENDS_TOP -> board.range(offset, length, order.ties());
                    case AROUND, FRIENDS_AROUND ->
                        own.isEmpty() ? List.of() : board.around(Collections.min(own), length, order.ties());
                    case OWN -> board.ranksOf(own, order.ties());
                });
    }

    @Method(15)
    Replies.Page getSelfScore(Call call, @U32 long uniqueId, Category category, OrderParam order, @U8 int length) {
        Leaderboard.Entry entry = score(call, uniqueId, category).entry(order.index(), order.descending());
        return page(call, board(call, category, order).around(entry, length, order.ties()));
    }

    @Method(16)
    Replies.Count getTotal(Call call, Category category) {
        return new Replies.Count(
                Replies.READ_MANY,
                Score.BOARDS
                        .board(call.sql().readOnly(), Score.board(category.id(), 0, false))
                        .size());
    }

    private Score score(Call call, long uniqueId, Category category) {
        long owner = Uploads.ownerOf(context, call, uniqueId);
        return call.sql()
                .readOnly()
                .query(Score.SELECT + "pid = ? AND category = ? AND unique_id = ?", owner, category.id(), uniqueId)
                .first(Score.class)
                .orElseThrow(() -> new NexException(ResultCode.RANKING_NOT_FOUND));
    }

    private static Leaderboard board(Call call, Category category, OrderParam order) {
        return Score.BOARDS.board(call.sql().readOnly(), Score.board(category.id(), order.index(), order.descending()));
    }

    private static List<Leaderboard.Entry> entries(
            Call call, Collection<Long> pids, Category category, OrderParam order) {
        return call
                .sql()
                .readOnly()
                .query(Score.SELECT + "pid IN (?) AND category = ?", pids, category.id())
                .list(Score.class)
                .stream()
                .map(score -> score.entry(order.index(), order.descending()))
                .toList();
    }

    private Replies.Page page(Call call, List<Leaderboard.Rank> ranks) {
        if (ranks.isEmpty()) {
            throw new NexException(ResultCode.RANKING_NOT_FOUND);
        }
        Map<Long, Listed> rows = call
                .sql()
                .readOnly()
                .query(
                        "SELECT " + Score.COLUMNS
                                + ", data FROM ranking_legacy_scores LEFT JOIN ranking_legacy_common_data USING (pid, unique_id) WHERE id IN (?)",
                        ranks.stream().map(rank -> rank.entry().id()).toList())
                .list(Listed.class)
                .stream()
                .collect(Collectors.toMap(row -> row.score.id(), row -> row));
        return new Replies.Page(
                Replies.READ_MANY,
                ranks.stream()
                        .map(rank -> {
                            Listed row =
                                    Objects.requireNonNull(rows.get(rank.entry().id()));
                            Score score = row.score;
                            return new Replies.Rank(
                                    score.uniqueId(),
                                    score.pid(),
                                    rank.rank(),
                                    Category.of(score.category()),
                                    score.values(),
                                    score.group(),
                                    score.param(),
                                    Objects.requireNonNullElseGet(row.commonData, this::noCommonData));
                        })
                        .toList());
    }

    private byte[] noCommonData() {
        return new byte[context.game().nexVersion(RankingLegacyPlugin.PROTOCOL).atLeast(2, 0) ? 0 : NEX1_COMMON_DATA];
    }
}
