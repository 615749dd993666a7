package org.nexq.plugins.ranking2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.testkit.TestPlayer;

@ParameterizedClass
@EnumSource(SqlDialect.class)
class Ranking2PluginTest extends Ranking2Fixture {
    private static List<Long> top(TestPlayer player, int seasonsBack) {
        return read(player, GetParam.Mode.RANGE, 0, 10, seasonsBack).ranks().stream()
                .map(RankingInfo.Rank::score)
                .toList();
    }

    @Test
    void aResetStartsAnEmptyBoardAndOldSeasonsLastAsLongAsTheyCanBeRead() {
        describe("reset: daily, past-seasons: 1");
        TestPlayer ann = server.connect(1000);
        put(ann, 5);
        passDays(1);
        assertThat(top(ann, 0)).isEmpty();
        put(ann, 3);
        server.advance(Duration.ofMinutes(1));
        assertThat(List.of(top(ann, 0), top(ann, 1))).containsExactly(List.of(3L), List.of(5L));
        assertThatThrownBy(() -> top(ann, 2)).hasMessageContaining("Ranking2::InvalidArgument");

        passDays(1);
        server.advance(Duration.ofMinutes(1));
        assertThat(read(ann, GetParam.Mode.OWN, 0, 1, 0).season()).isEqualTo(2);
        assertThat(top(ann, 1)).containsExactly(3L);
        assertThat(storedScores()).isOne();
    }

    @Test
    void describingACategoryLaterLosesNoScore() {
        put(server.connect(1000), 1);
        put(server.connect(1001), 2);
        passDays(100);
        describe("order: ascending, keep: best, reset: daily, past-seasons: 0");
        server.advance(Duration.ofMinutes(1));

        TestPlayer ann = server.connect(1000);
        put(ann, 9);
        assertThat(top(ann, 0)).containsExactly(1L, 2L);
    }

    @Test
    void aPageAtAnyOffsetIsThatOfASortedList() {
        TestPlayer ann = server.connect(1000);
        put(ann, 0);
        Random random = new Random(1);
        long[] values = {0, 7, 255, 256, 65_536, 0xFFFF_FFFFL};
        long[] scores = random.longs(3000, 0, 1L << 32)
                .map(any -> any % 3 == 0 ? any : values[random.nextInt(values.length)])
                .toArray();
        fill(2000, scores);
        List<Long> sorted = LongStream.concat(LongStream.of(0), LongStream.of(scores))
                .boxed()
                .sorted(Comparator.reverseOrder())
                .toList();

        for (int offset = 0; offset < 3100; offset += 97) {
            assertThat(read(ann, GetParam.Mode.RANGE, offset, 100, 0).ranks())
                    .extracting(row -> List.of(row.rank(), row.score()))
                    .isEqualTo(sorted.stream()
                            .skip(offset)
                            .limit(100)
                            .map(score -> List.of(sorted.indexOf(score) + 1L, score))
                            .toList());
        }
    }

    @Test
    void friendsAreRankedAmongThemselvesAndTheLowestRankEndsABoard() {
        describe("lowest-rank: 2");
        List<TestPlayer> players =
                LongStream.range(1000, 1004).mapToObj(server::connect).toList();
        players.forEach(player -> put(player, player.pid()));

        assertThat(read(players.get(0), GetParam.Mode.FRIENDS, 0, 10, 0).ranks())
                .extracting(RankingInfo.Rank::pid)
                .containsExactly(1002L, 1001L);
        assertThat(top(players.get(0), 0)).containsExactly(1003L, 1002L);
    }

    @Test
    void aPlayerHasALimitedNumberOfScores() {

        server.set("settings.ranking2.max-scores", 2).set("settings.ranking2.max-scores-per-category", 1);
        TestPlayer ann = server.connect(1000);
        put(ann, 1);
        assertThatThrownBy(() -> ann.call("PutScore", List.of(new ScoreData(0, 1, 1)), 77))
                .hasMessageContaining("LimitExceeded");
        assertThatThrownBy(() -> ann.call("PutScore", List.of(new ScoreData(0, 2, 1), new ScoreData(0, 3, 1)), 0))
                .hasMessageContaining("LimitExceeded");
        assertThat(storedScores()).isOne();
    }
}
