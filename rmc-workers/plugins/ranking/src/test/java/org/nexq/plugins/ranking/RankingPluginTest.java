package org.nexq.plugins.ranking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.UniqueIds;
import org.nexq.api.store.Leaderboard.Ties;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.Codec;
import org.nexq.model.DateTime;
import org.nexq.model.Encoding;
import org.nexq.model.NexException;
import org.nexq.model.NexVersion;
import org.nexq.model.ResultCode;
import org.nexq.plugins.ranking.RankingResult.Rank;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;
import org.nexq.testsupport.TemporaryPostgres;

@ParameterizedClass
@EnumSource(SqlDialect.class)
class RankingPluginTest {
    private static final long CATEGORY = 0xFFFF_FFFFL;
    private static final OrderParam TEN = new OrderParam(Ties.SHARED, 255, 0, 2, 0, 10);

    /** Everyone's friends are 1002, 1004 and 1006. Pid 1000 was issued the ids 100,000 to 100,099, and so on. */
    private static final class Hooks implements Plugin {
        @Override
        public String name() {
            return "hooks";
        }

        @Override
        public void setup(Setup setup) {
            setup.provide(Friends.class, pid -> Set.of(1002L, 1004L, 1006L));
            setup.provide(
                    UniqueIds.class,
                    ids -> ids.stream()
                            .filter(id -> id >= 100_000)
                            .collect(Collectors.toMap(id -> id, id -> id / 100)));
        }
    }

    /** What the naive model, which sorts everything for each question, knows of a score. */
    private record Known(long pid, long score, int group) {}

    @Parameter
    SqlDialect dialect;

    @RegisterExtension
    final TestServer server = TestServer.of(new RankingPlugin(), new Hooks());

    /** Either database outlasts the server, so that a test can start it again with other settings. */
    @BeforeEach
    void chooseDatabase(@TempDir Path directory) {
        server.set(
                "store.url",
                dialect == SqlDialect.POSTGRESQL
                        ? TemporaryPostgres.shared().newDatabase()
                        : "jdbc:sqlite:" + directory.resolve("scores.db"));
    }

    private void restartWith(String setting, Object value) {
        server.close();
        server.set("settings.ranking." + setting, value).start();
    }

    @Test
    void anOperatorRemovesScoresAndTheRanksStayTrue() {
        TestPlayer cheat = server.connect(1000);
        TestPlayer ann = server.connect(1001);
        upload(ann, 5, 70, Order.DESCENDING, UpdateMode.ALWAYS, 1);
        upload(ann, 6, 1, Order.ASCENDING, UpdateMode.ALWAYS, 1);
        long talliesOfAnn = rows("ranking_tallies");
        upload(cheat, 5, 999_999_999, Order.DESCENDING, UpdateMode.ALWAYS, 1);
        assertThat(server.command("ranking", "categories"))
                .isEqualTo(
                        "[{\"category\":5,\"order\":\"descending\",\"scores\":2,\"best\":999999999},{\"category\":6,\"order\":\"ascending\",\"scores\":1,\"best\":1}]");
        assertThat(server.command("ranking", "board", 5, "--offset", 1)).startsWith("[{\"rank\":2,\"pid\":1001,");

        assertRefused("no such score", () -> server.command("ranking", "remove", 5, 1000, "--unique-id", 3));
        server.command("ranking", "remove", 5, 1000);
        assertThat(server.command("ranking", "board", 5)).startsWith("[{\"rank\":1,\"pid\":1001,");
        assertThat(rows("ranking_tallies")).isEqualTo(talliesOfAnn);

        assertThat(server.command("ranking", "reset", 5)).isEqualTo("\"Removed 1 score.\"");
        assertThat(List.of(rows("ranking_scores"), rows("ranking_entries"), rows("ranking_tallies")))
                .containsExactly(1L, 3L, talliesOfAnn / 2);
    }

    @Test
    void anErasedPlayerLeavesNoRowEvenWithChangesPending() {
        TestPlayer ann = server.connect(1000);
        for (int category = 0; category < 200; category++) {
            upload(ann, category, 7, Order.DESCENDING, UpdateMode.ALWAYS, 1);
        }
        ann.call("UploadCommonData", new byte[] {1}, 0);
        ann.call("ChangeAllAttributes", new ScoreAttributes(2, new byte[] {0, 4}, 0), 0);
        assertThat(rows("ranking_backlog")).isPositive();
        assertThat(server.export("ranking", 1000)).contains("\"category\":199,", "\"data\":\"01\"");

        server.erase("ranking", 1000);
        assertThat(Stream.of("scores", "entries", "tallies", "backlog", "common_data")
                        .map(table -> rows("ranking_" + table)))
                .containsOnly(0L);
    }

    private long rows(String table) {
        return server.sql(sql -> sql.query("SELECT count(*) FROM " + table).one(Long.class));
    }

    private static void assertRefused(String error, ThrowingCallable call) {
        assertThatThrownBy(call).hasMessageContaining(error);
    }

    private static void upload(TestPlayer player, long category, long score, Order order, UpdateMode mode, int group) {
        player.call("UploadScore", new ScoreData(category, score, order, mode, new byte[] {9, (byte) group}, 0), 0);
    }

    private static void upload(TestPlayer player, long score, long uniqueId) {
        player.call(
                "UploadScore",
                new ScoreData(CATEGORY, score, Order.DESCENDING, UpdateMode.ALWAYS, new byte[0], 0),
                uniqueId);
    }

    private static List<String> read(TestPlayer player, RankingMode mode, OrderParam param, long uniqueId) {
        try {
            return player
                    .call("GetRanking", mode, CATEGORY, param, uniqueId, 0)
                    .as(RankingResult.class)
                    .ranks()
                    .stream()
                    .map(row -> row.rank() + ". " + row.pid() + " " + row.score())
                    .toList();
        } catch (NexException e) {
            assertThat(e.result()).isEqualTo(ResultCode.RANKING_NOT_FOUND);
            return List.of();
        }
    }

    @ParameterizedTest
    @EnumSource
    void afterAnyHistoryEveryAnswerIsThatOfASortedList(Order order) {
        // Ties, and neighbours across each boundary of the tallies.
        long[] scores = {0, 1, 255, 256, 257, 65535, 65536, 0xFF_FFFF, 0x100_0000, 0x8000_0000L, 0xFFFF_FFFFL};
        Random random = new Random(order.ordinal());
        List<TestPlayer> players =
                LongStream.range(1000, 1020).mapToObj(server::connect).toList();
        Map<Long, Known> model = new LinkedHashMap<>();
        for (int step = 0; step < 150; step++) {
            TestPlayer player = players.get(random.nextInt(players.size()));
            Known old = model.get(player.pid());
            Known next = new Known(player.pid(), scores[random.nextInt(scores.length)], 254 + random.nextInt(2));
            int action = old == null ? 0 : random.nextInt(5);
            if (action == 4) {
                player.call("DeleteScore", CATEGORY, 0);
                model.remove(player.pid());
            } else if (action == 3) {
                player.call("ChangeAllAttributes", new ScoreAttributes(2, new byte[] {0, (byte) next.group}, 0), 0);
                model.put(player.pid(), new Known(old.pid, old.score, next.group));
            } else {
                UpdateMode mode = action == 0 ? UpdateMode.ALWAYS : UpdateMode.IF_BETTER;
                upload(player, CATEGORY, next.score, order, mode, next.group);
                if (action == 0 || (order == Order.ASCENDING ? next.score < old.score : next.score > old.score)) {
                    model.remove(player.pid());
                    model.put(player.pid(), next);
                }
            }
            Ties ties = Ties.values()[random.nextInt(2)];
            int groupIndex = random.nextBoolean() ? 255 : 1;
            OrderParam param = new OrderParam(ties, groupIndex, 255, 2, random.nextInt(6), 1 + random.nextInt(8));
            Comparator<Known> byScore = Comparator.comparingLong(Known::score);
            List<Known> sorted = model.values().stream()
                    .filter(known -> groupIndex == 255 || known.group == 255)
                    .sorted(order == Order.ASCENDING ? byScore : byScore.reversed())
                    .toList();
            compare(player, param, sorted);
        }
    }

    @Test
    void aTieThatSpansBlocksOfIdsGoesToWhoeverWasFirst() {
        List<TestPlayer> tied =
                LongStream.range(1000, 1270).mapToObj(server::connect).toList();
        tied.forEach(player -> upload(player, 0, 0));
        upload(server.connect(2000), 1, 0);
        upload(tied.get(0), 0, 0);

        OrderParam ordinal = new OrderParam(Ties.ORDINAL, 255, 0, 2, 0, 1);
        for (int index : List.of(1, 254, 255, 256, 269)) {
            assertThat(read(tied.get(index), RankingMode.OWN, ordinal, 0))
                    .containsExactly(index + 1 + ". " + (1000 + index) + " 0");
        }
        assertThat(read(tied.get(0), RankingMode.OWN, ordinal, 0)).containsExactly("271. 1000 0");
    }

    private static void compare(TestPlayer player, OrderParam param, List<Known> sorted) {
        List<Long> scores = sorted.stream().map(Known::score).toList();
        List<String> rows = IntStream.range(0, sorted.size())
                .mapToObj(i -> 1 + (param.ties() == Ties.ORDINAL ? i : scores.indexOf(scores.get(i))) + ". "
                        + sorted.get(i).pid + " " + scores.get(i))
                .toList();
        int own = sorted.stream().map(Known::pid).toList().indexOf(player.pid());
        int start = Math.max(0, Math.min(own - param.length() / 2, rows.size() - param.length()));

        assertThat(read(player, RankingMode.TOP, param, 0))
                .isEqualTo(
                        rows.stream().skip(param.offset()).limit(param.length()).toList());
        assertThat(read(player, RankingMode.OWN, param, 0)).isEqualTo(own < 0 ? List.of() : List.of(rows.get(own)));
        assertThat(read(player, RankingMode.AROUND, param, 0))
                .isEqualTo(
                        own < 0
                                ? List.of()
                                : rows.stream()
                                        .skip(start)
                                        .limit(param.length())
                                        .toList());
        if (own >= 0) {
            long score = scores.get(own);
            assertThat(player.call("GetApproxOrder", CATEGORY, param, score, 0, 0)
                            .as(long.class))
                    .isEqualTo(
                            param.ties() == Ties.ORDINAL ? scores.lastIndexOf(score) + 2 : scores.indexOf(score) + 1);
            var stats = scores.stream().mapToDouble(Long::doubleValue).summaryStatistics();
            assertThat(player.call("GetStats", CATEGORY, param, 0b01111)
                            .as(RankingStats.class)
                            .values())
                    .containsExactly((double) stats.getCount(), stats.getSum(), stats.getMin(), stats.getMax(), 0.0);
        }
    }

    @Test
    void friendsAreRankedAmongThemselves() {
        LongStream.rangeClosed(1001, 1007).forEach(pid -> upload(server.connect(pid), pid - 1000, 0));
        TestPlayer third = server.connect(1003);
        OrderParam three = new OrderParam(Ties.SHARED, 255, 0, 2, 0, 3);

        assertThat(read(third, RankingMode.FRIENDS_TOP, three, 0))
                .containsExactly("1. 1006 6", "2. 1004 4", "3. 1003 3");
        assertThat(read(third, RankingMode.FRIENDS_AROUND, three, 0))
                .containsExactly("2. 1004 4", "3. 1003 3", "4. 1002 2");
    }

    @ParameterizedTest(name = "issued or not: {0}")
    @ValueSource(longs = {100_000, 7})
    void anotherPlayersUniqueIdIsRefusedAndNeverTouchesTheirScore(long anns) {
        TestPlayer ann = server.connect(1000);
        TestPlayer bob = server.connect(1001);
        upload(ann, 50, anns);
        upload(ann, 30, 100_001);

        assertRefused("InvalidUniqueId", () -> upload(bob, 60, anns));
        assertRefused("InvalidUniqueId", () -> upload(bob, 60, 100_002));
        assertRefused("InvalidUniqueId", () -> bob.call("UploadCommonData", new byte[1], anns));
        bob.call("DeleteAllScores", anns);
        assertRefused("Ranking::NotFound", () -> bob.call("DeleteScore", CATEGORY, anns));

        assertThat(read(ann, RankingMode.OWN, TEN, 0)).containsExactly("1. 1000 50", "2. 1000 30");
        assertThat(read(bob, RankingMode.OWN, TEN, anns)).containsExactly("1. 1000 50");
    }

    @Test
    void aPlayerGetsOneIdThatTheServerNeverIssued() {
        TestPlayer eve = server.connect(1001);
        eve.call("UploadCommonData", new byte[1], 1);
        assertRefused("InvalidUniqueId", () -> upload(server.connect(1002), 1, 1));
        upload(eve, 98, 1);
        upload(eve, 99, 1);
        for (long invented = 2; invented <= 63; invented++) {
            long id = invented;
            assertRefused("InvalidUniqueId", () -> upload(eve, 99, id));
            assertRefused("InvalidUniqueId", () -> eve.call("UploadCommonData", new byte[1], id));
        }
        eve.call("UploadCommonData", new byte[1], 100_100);

        TestPlayer ann = server.connect(1000);
        upload(ann, 50, 0);
        assertThat(read(ann, RankingMode.OWN, TEN, 0)).containsExactly("2. 1000 50");
    }

    @Test
    void scoresThatWereStoredUncheckedStayButDoNotPassForTheOwnersOfTheirIds() {
        server.set("settings.ranking.check-unique-ids", false);
        for (long id : new long[] {100_000, 7}) {
            upload(server.connect(1001), 99, id);
            upload(server.connect(1000), 50, id);
        }
        restartWith("check-unique-ids", true);
        TestPlayer ann = server.connect(1000);
        TestPlayer eve = server.connect(1001);

        upload(ann, 51, 7);
        upload(eve, 98, 7);
        assertRefused("InvalidUniqueId", () -> upload(eve, 98, 100_000));
        assertThat(read(server.connect(1002), RankingMode.OWN, TEN, 100_000)).containsExactly("4. 1000 50");
        assertThat(ann.call("GetRankingByUniqueIdList", List.of(100_000L), RankingMode.TOP, CATEGORY, TEN, 0)
                        .as(RankingResult.class)
                        .ranks())
                .extracting(Rank::pid)
                .containsExactly(1000L);
    }

    @Test
    void theConfiguredOrderWinsOverAStoredOneAndEveryRankIsTrueAtOnce() {
        long[] scores = {0, 255, 256, 256, 65536, 0x100_0000, 0xFFFF_FFFFL, 0xFFFF_FFFFL, 0xFFFF_FF00L};
        List<Known> known = IntStream.range(0, scores.length)
                .mapToObj(i -> new Known(1000 + i, scores[i], 254 + i % 2))
                .toList();
        for (Known one : known) {
            for (long category : new long[] {CATEGORY, CATEGORY - 1}) {
                upload(server.connect(one.pid), category, one.score, Order.ASCENDING, UpdateMode.ALWAYS, one.group);
            }
        }

        restartWith("orders", "{" + CATEGORY + ": descending}");

        for (Ties ties : Ties.values()) {
            for (int groupIndex : new int[] {255, 1}) {
                List<Known> sorted = known.stream()
                        .filter(one -> groupIndex == 255 || one.group == 255)
                        .sorted(Comparator.comparingLong(Known::score).reversed())
                        .toList();
                OrderParam param = new OrderParam(ties, groupIndex, 255, 2, 0, 5);
                known.forEach(one -> compare(server.connect(one.pid), param, sorted));
            }
        }
        TestPlayer ann = server.connect(1000);
        upload(ann, 7, 0);
        upload(ann, CATEGORY - 1, 7, Order.ASCENDING, UpdateMode.ALWAYS, 0);
        assertRefused("InvalidArgument", () -> upload(ann, CATEGORY, 7, Order.ASCENDING, UpdateMode.ALWAYS, 0));
        known.forEach(one -> server.connect(one.pid).call("DeleteAllScores", 0));
        assertThat(rows("ranking_entries") + rows("ranking_tallies")).isZero();
    }

    @Test
    void aFirstScoreInTheWrongOrderIsOutvoted() {
        TestPlayer eve = server.connect(1009);
        for (long id = 100_900; id < 100_903; id++) {
            eve.call("UploadScore", new ScoreData(CATEGORY, 1, Order.ASCENDING, UpdateMode.ALWAYS, new byte[0], 0), id);
        }
        TestPlayer ann = server.connect(1000);
        for (long score : new long[] {40, 50, 45}) {
            upload(ann, CATEGORY, score, Order.DESCENDING, UpdateMode.IF_BETTER, 0);
        }
        upload(server.connect(1001), 60, 0);

        OrderParam three = new OrderParam(Ties.SHARED, 255, 0, 2, 0, 3);
        assertThat(read(ann, RankingMode.TOP, three, 0)).containsExactly("1. 1001 60", "2. 1000 50", "3. 1009 1");

        upload(eve, CATEGORY, 2, Order.ASCENDING, UpdateMode.ALWAYS, 0);
        assertThat(read(ann, RankingMode.TOP, three, 0)).containsExactly("1. 1001 60", "2. 1000 50", "3. 1009 2");

        LongStream.rangeClosed(1002, 1004).forEach(pid -> upload(server.connect(pid), 10, 0));
        assertRefused("InvalidArgument", () -> upload(eve, CATEGORY, 2, Order.ASCENDING, UpdateMode.ALWAYS, 0));
    }

    /** Gives a player one score in each of the categories from 0, with group 1 at 0. */
    private TestPlayer playerWithScores(int count) {
        TestPlayer player = server.connect(1000);
        for (long category = 0; category < count; category++) {
            upload(player, category, 5, Order.ASCENDING, UpdateMode.ALWAYS, 0);
        }
        return player;
    }

    private static List<Rank> topOfGroup(TestPlayer reader, long category, int group) {
        OrderParam param = new OrderParam(Ties.SHARED, 1, group, 2, 0, 10);
        return reader.call("GetCachedTopXRankings", List.of(category), List.of(param))
                .asList(CachedResult.class)
                .get(0)
                .result()
                .ranks();
    }

    @Test
    void aChangeToManyScoresRewritesOneBatchAndYetShowsEverywhereAtOnce() {
        TestPlayer ann = playerWithScores(140);
        TestPlayer bob = server.connect(1001);

        ann.call("ChangeAllAttributes", new ScoreAttributes(0x13, new byte[] {-1, -1}, 77), 0);
        assertThat(rows("ranking_scores WHERE param = 77")).isEqualTo(64);
        ann.call("ChangeAllAttributes", new ScoreAttributes(0x0A, new byte[] {0, 2, 0, -4}, 0), 0);
        ann.call("ChangeAttributes", 139, new ScoreAttributes(2, new byte[] {0, 3}, 0), 0);

        for (long category = 0; category < 139; category++) {
            assertThat(topOfGroup(bob, category, 2)).singleElement().satisfies(rank -> {
                assertThat(rank.groups()).containsExactly(-1, 2, 0, -4);
                assertThat(rank.param()).isEqualTo(77);
            });
        }
        assertThat(topOfGroup(bob, 139, 3)).extracting(Rank::param).containsExactly(77L);
        assertThat(rows("ranking_backlog")).isZero();
    }

    @Test
    void aDeletionOfManyScoresIsFinishedByAJobAndSparesLaterUploads() {
        server.set("settings.ranking.max-scores", 140);
        TestPlayer ann = playerWithScores(140);

        ann.call("DeleteAllScores", 0);
        assertThat(rows("ranking_scores")).isEqualTo(140 - 64);
        assertRefused("NotFound", () -> ann.call("GetRanking", RankingMode.TOP, 138, TEN, 0, 0));
        for (long category = 139; category < 209; category++) {
            upload(ann, category, 9, Order.ASCENDING, UpdateMode.IF_BETTER, 0);
        }
        server.advance(Duration.ofMinutes(2));

        assertThat(rows("ranking_scores WHERE score = 9")).isEqualTo(70);
        assertThat(rows("ranking_scores")).isEqualTo(70);
        assertThat(rows("ranking_entries")).isEqualTo(70 * 3);
        assertThat(rows("ranking_backlog")).isZero();
    }

    @Test
    void anAccountMayLeaveABacklogOnlySoOften() {
        playerWithScores(65);
        Runnable change =
                () -> server.connect(1000).call("ChangeAllAttributes", new ScoreAttributes(0x10, new byte[0], 1), 0);
        IntStream.range(0, 20).forEach(i -> change.run());
        assertRefused("LimitExceeded", change::run);
    }

    @Test
    void thePagesOfOneReplyAreBoundedTogether() {
        for (long pid = 1000; pid < 1005; pid++) {
            TestPlayer player = server.connect(pid);
            LongStream.range(0, 16).forEach(slot -> upload(player, 1, player.pid() * 100 + slot));
            assertRefused("LimitExceeded", () -> upload(player, 1, player.pid() * 100 + 16));
        }
        IntFunction<Object> ask = length -> server.connect(1000)
                .call(
                        "GetCachedTopXRankings",
                        Collections.nCopies(32, CATEGORY),
                        Collections.nCopies(32, new OrderParam(Ties.SHARED, 255, 0, 2, 0, length)));
        ask.apply(64);
        assertRefused("LimitExceeded", () -> ask.apply(65));
    }

    @Test
    void aCategoryKeepsItsOrder() {
        TestPlayer ann = server.set("settings.ranking.orders", "{1: ascending}").connect(1000);
        upload(ann, 2, 5, Order.ASCENDING, UpdateMode.ALWAYS, 0);
        for (long category : new long[] {1, 2}) {
            assertThatThrownBy(() -> upload(ann, category, 5, Order.DESCENDING, UpdateMode.ALWAYS, 0))
                    .hasMessageContaining("Ranking::InvalidArgument");
        }
    }

    @Test
    void whatAPlayerCanStoreOrAskForIsBounded() {
        TestPlayer ann = server.set("settings.ranking.max-scores", 2).connect(1000);
        upload(ann, 1, 100_001);
        upload(ann, 1, 100_002);
        upload(ann, 2, 100_002);
        assertThatThrownBy(() -> upload(ann, 1, 100_003)).hasMessageContaining("LimitExceeded");
        assertThatThrownBy(() -> ann.call("UploadCommonData", new byte[1025], 0))
                .hasMessageContaining("InvalidDataSize");
        assertThatThrownBy(() ->
                        ann.call("GetCachedTopXRanking", CATEGORY, new OrderParam(Ties.SHARED, 255, 0, 2, 1001, 1)))
                .hasMessageContaining("Ranking::InvalidArgument");
        assertThatThrownBy(() -> ann.call("GetCachedTopXRankings", List.of(1L), List.of()))
                .hasMessageContaining("Ranking::InvalidArgument");
    }

    @Test
    void writersAtOnceNeitherDeadlockNorLeaveAnythingBehind() {
        // Two connections for each of three players.
        List<CompletableFuture<Void>> writers = IntStream.range(0, 6)
                .mapToObj(i -> server.connect(1000 + i / 2))
                .map(player -> CompletableFuture.runAsync(() -> churn(player), task -> new Thread(task).start()))
                .toList();
        writers.forEach(CompletableFuture::join);

        for (String table : List.of("ranking_scores", "ranking_entries", "ranking_tallies", "ranking_backlog")) {
            assertThat(rows(table)).as(table).isZero();
        }
    }

    private static void churn(TestPlayer player) {
        Random random = new Random(player.caller().connectionId());
        for (int round = 0; round < 10; round++) {
            random.ints(4, 0, 3)
                    .forEach(n -> upload(player, n, random.nextInt(600), Order.ASCENDING, UpdateMode.ALWAYS, n));
            player.call("DeleteAllScores", 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"3.5, 0, false", "3.6, 1, true", "4.0, 0, true"})
    void theUpdateTimeTravelsFromNex36(String version, int revision, boolean sent) {
        Encoding encoding = Encoding.of(NexVersion.parse(version)).withStructureHeaders(true);
        Rank rank = new Rank(1, 2, 3, 4, 5, new byte[0], 6, new byte[0], DateTime.FOREVER);
        byte[] bytes = Codec.of(Rank.class).encode(rank, encoding);

        assertThat(bytes[0]).isEqualTo((byte) revision);
        assertThat(Codec.of(Rank.class).decode(bytes, encoding).updated())
                .isEqualTo(sent ? DateTime.FOREVER : DateTime.NEVER);
    }
}
