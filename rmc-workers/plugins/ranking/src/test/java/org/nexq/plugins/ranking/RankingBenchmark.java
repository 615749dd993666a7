package org.nexq.plugins.ranking;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nexq.api.store.Leaderboard.Ties;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;
import org.nexq.testsupport.Latencies;

/** Times calls on SQLite through the worker's codec, dispatch and store, without the network. */
@Tag("long")
class RankingBenchmark {
    private static final int CALLS = 1000;
    private static final int WARM_UP = 200;
    private static final int BATCH = 50_000;

    @RegisterExtension
    final TestServer server = TestServer.of(new RankingPlugin());

    private final Random random = new Random(1);

    /** With one distinct score, every player is tied with all the others, which is the worst case. */
    @ParameterizedTest
    @CsvSource({"100000, 1000000", "1000000, 1000000", "1000000, 1"})
    void topTenAndOwnRank(int scores, int distinct) {
        for (int first = 1; first <= scores; first += BATCH) {
            fill(first, distinct);
        }
        List<TestPlayer> players =
                random.longs(CALLS, 1, scores + 1).mapToObj(server::connect).toList();
        System.out.printf("%,d scores, drawn from %,d values, each in two groups%n", scores, distinct);

        timeWarm("top 10", players, player -> read(player, RankingMode.TOP, Ties.SHARED, scores));
        timeWarm("own rank", players, player -> read(player, RankingMode.OWN, Ties.SHARED, scores));
        timeWarm("own rank, ties broken", players, player -> read(player, RankingMode.OWN, Ties.ORDINAL, scores));
        timeWarm("10 around me", players, player -> read(player, RankingMode.AROUND, Ties.SHARED, scores));
        timeWarm("upload", players, player -> {
            ScoreData data =
                    new ScoreData(1, random.nextInt(distinct), Order.DESCENDING, UpdateMode.ALWAYS, groups(), 0);
            player.call(112, 1, data, 0);
        });
    }

    /** The most that one call can be asked to write. */
    @Test
    void changesToAllScoresOfAFullAccount() {
        TestPlayer player = server.connect(1);
        for (int category = 0; category < RankingSettings.DEFAULTS.maxScores(); category++) {
            player.call(
                    112, 1, new ScoreData(category, category, Order.DESCENDING, UpdateMode.ALWAYS, new byte[4], 0), 0);
        }
        Latencies.print("ChangeAllAttributes", Collections.nCopies(15, player), same -> {
            byte[] groups = new byte[4];
            random.nextBytes(groups);
            same.call(112, 8, new ScoreAttributes(0x1F, groups, 1), 0);
        });
        Latencies.print("DeleteAllScores", Collections.nCopies(5, player), same -> same.call(112, 3, 0));
    }

    private byte[] groups() {
        return new byte[] {(byte) random.nextInt(200), (byte) random.nextInt(4)};
    }

    /** Files scores as an upload does, but many in one transaction. */
    private void fill(long firstId, int distinct) {
        LeaderboardTables.Update filing = Boards.TABLES.update();
        List<List<Object>> rows = new ArrayList<>();
        for (long id = firstId; id < firstId + BATCH; id++) {
            Score score =
                    new Score(id, id, 0, 1, random.nextInt(distinct), Order.DESCENDING, groups(), 0, Instant.EPOCH);
            score.addTo(filing);
            rows.add(List.of(id, id, 0, 1, score.value(), score.order(), score.groups(), 0, score.updated()));
        }
        server.context().atomically(() -> {
            Sql sql = server.context().sql();
            sql.batch("INSERT INTO ranking_scores (" + Score.COLUMNS + ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows);
            filing.write(sql);
        });
    }

    private static void read(TestPlayer player, RankingMode mode, Ties ties, int scores) {
        RankingResult result = player.call(112, 9, mode, 1, new OrderParam(ties, 255, 0, 2, 0, 10), 0, 0)
                .as(RankingResult.class);
        assertThat(result.total()).isEqualTo(scores);
        assertThat(result.ranks()).hasSize(mode == RankingMode.OWN ? 1 : 10);
    }

    private static void timeWarm(String what, List<TestPlayer> players, Consumer<TestPlayer> call) {
        players.subList(0, WARM_UP).forEach(call);
        Latencies.print(what, players, call);
    }
}
