package org.nexq.plugins.ranking2;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.testkit.TestPlayer;
import org.nexq.testsupport.Latencies;

/** Times calls through the worker's codec, dispatch and store, without the network. */
@Tag("long")
@ParameterizedClass
@EnumSource(SqlDialect.class)
class Ranking2Benchmark extends Ranking2Fixture {
    private static final int CALLS = 1000;
    private static final int BATCH = 50_000;
    private static final int FIRST_PID = 100_000;

    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {100_000, 1_000_000})
    void topAndOwnRankAcrossAReset(int scores) throws InterruptedException {
        describe("reset: daily, past-seasons: 1");
        put(server.connect(1), 0);
        for (int first = 0; first < scores; first += BATCH) {
            fill(FIRST_PID + first, random.longs(BATCH, 0, 1_000_000).toArray());
        }
        server.sql(sql -> sql.update(
                "INSERT INTO ranking2_common_data SELECT pid, 0, 'A player', ?, ? FROM ranking2_scores",
                new byte[96],
                new byte[20]));
        if (dialect == SqlDialect.POSTGRESQL) {
            // Autovacuum would have done this by the time that a real store is so large.
            server.sql(sql -> sql.update("ANALYZE"));
        }
        List<TestPlayer> players = random.longs(CALLS, FIRST_PID, FIRST_PID + scores)
                .mapToObj(server::connect)
                .toList();
        System.out.printf("%s, %,d scores%n", dialect, scores);
        timeReads("to warm up", players, 0);
        timeReads("before the reset", players, 0);

        passDays(1);
        Latencies.print("upload, just after it", players, player -> put(player, random.nextInt(1_000_000)));
        timeReads("the last season", players, 1);
        timeReads("the new season", players, 0);

        passDays(1);
        players.forEach(player -> put(player, random.nextInt(1_000_000)));
        long before = storedScores();
        AtomicBoolean done = new AtomicBoolean();
        Thread job = new Thread(() -> {
            while (!done.get()) {
                server.context().atomically(() -> new Seasons(server.context(), oneDay()).deleteOld());
            }
        });
        job.start();
        timeReads("while it is deleted", players, 0);
        done.set(true);
        job.join();
        assertThat(storedScores()).isLessThan(before);
    }

    private static Ranking2Settings oneDay() {
        return new Ranking2Settings(
                Map.of(1L, new Category(null, null, null, null, null, Category.Reset.DAILY, null, null, Set.of(), 1)),
                Map.of(),
                1,
                1);
    }

    private static void timeReads(String when, List<TestPlayer> players, int seasonsBack) {
        Latencies.print(
                "top 100, " + when,
                players,
                player -> assertThat(read(player, GetParam.Mode.RANGE, 0, 100, seasonsBack)
                                .ranks())
                        .hasSize(100));
        Latencies.print(
                "own rank, " + when,
                players,
                player -> assertThat(read(player, GetParam.Mode.OWN, 0, 1, seasonsBack)
                                .ranks())
                        .hasSize(1));
    }
}
