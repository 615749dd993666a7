package org.nexq.plugins.ranking2;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.nexq.api.Friends;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.UniqueIds;
import org.nexq.api.store.Leaderboard;
import org.nexq.api.store.LeaderboardTables;
import org.nexq.api.store.Sql;
import org.nexq.api.store.SqlDialect;
import org.nexq.testkit.TestPlayer;
import org.nexq.testkit.TestServer;
import org.nexq.testsupport.TemporaryPostgres;

/** The plugin on either database. Every player's friends are 1001 and 1002. */
abstract class Ranking2Fixture {
    @Parameter
    SqlDialect dialect;

    @RegisterExtension
    final TestServer server = TestServer.of(new Ranking2Plugin(), new Hooks());

    private static final class Hooks implements Plugin {
        @Override
        public String name() {
            return "hooks";
        }

        @Override
        public void setup(Setup setup) {
            setup.provide(Friends.class, pid -> Set.of(1001L, 1002L));
            setup.provide(UniqueIds.class, ids -> Map.of(77L, 1000L));
        }
    }

    @BeforeEach
    void chooseDatabase(@TempDir Path directory) {
        server.set(
                "store.url",
                dialect == SqlDialect.POSTGRESQL
                        ? TemporaryPostgres.shared().newDatabase()
                        : "jdbc:sqlite:" + directory.resolve("scores.db"));
    }

    /** Describes category 1, and starts the server anew on the same store. */
    void describe(String category) {
        server.close();
        server.set("settings.ranking2.categories", "{1: {" + category + "}}").start();
    }

    static void put(TestPlayer player, long score) {
        player.call("PutScore", List.of(new ScoreData(0, 1, score)), 0);
    }

    static RankingInfo read(TestPlayer player, GetParam.Mode mode, long offset, int length, int seasonsBack) {
        return player.call("GetRanking", new GetParam(0, 0, 1, offset, length, 0, 0, mode, seasonsBack))
                .as(RankingInfo.class);
    }

    /** Files scores in category 1 as uploads do, but in one transaction. Each belongs to the pid that is its id. */
    void fill(long firstId, long[] scores) {
        server.context().atomically(() -> {
            Sql sql = server.context().sql();
            Season season = sql.query(
                            "SELECT board, category, season, ascending FROM ranking2_seasons ORDER BY season DESC LIMIT 1")
                    .one(Season.class);
            LeaderboardTables.Update update = Season.BOARDS.update();
            List<List<Long>> rows = new ArrayList<>();
            for (int i = 0; i < scores.length; i++) {
                update.add(season.board(), Leaderboard.Entry.of(scores[i], season.ascending(), firstId + i), scores[i]);
                rows.add(List.of(firstId + i, season.board(), firstId + i, scores[i]));
            }
            sql.batch("INSERT INTO ranking2_scores VALUES (?, ?, ?, 0, ?, 0, 0)", rows);
            update.write(sql);
        });
    }

    long storedScores() {
        return server.sql(
                sql -> sql.query("SELECT count(*) FROM ranking2_scores").one(long.class));
    }

    /** The job would run thousands of times in a day, so the seasons are aged instead. */
    void passDays(int days) {
        server.sql(sql -> sql.update(
                "UPDATE ranking2_seasons SET current_at = current_at - ?",
                Duration.ofDays(days).toMillis()));
    }
}
