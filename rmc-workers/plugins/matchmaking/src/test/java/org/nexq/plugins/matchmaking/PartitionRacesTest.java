package org.nexq.plugins.matchmaking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.plugins.matchmaking.Terms.terms;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.testkit.TestPlayer;
import org.nexq.testsupport.TemporaryPostgres;

/** Calls in different game modes, which a transaction of the test's own holds up between a read and a write. */
@ParameterizedClass
@EnumSource(value = SqlDialect.class, names = "POSTGRESQL")
class PartitionRacesTest extends MatchmakingFixture {
    private final String url = TemporaryPostgres.shared().newDatabase();
    private Connection gate;

    @BeforeEach
    void open() throws SQLException {
        server.set("store.url", url);
        gate = DriverManager.getConnection(url);
        gate.setAutoCommit(false);
    }

    @AfterEach
    void close() throws SQLException {
        gate.close();
    }

    @Test
    void twoConnectionsOfAPlayerShareTheLimitOfSessions() throws Exception {
        server.set("settings.matchmaking.max-sessions-per-player", 1);
        long one = create(player(), terms().mode(1));
        long other = create(player(), terms().mode(2));
        TestPlayer first = server.connect(7);
        TestPlayer second = server.connect(7);

        assertThat(together(() -> join(first, one), () -> join(second, other)))
                .singleElement()
                .isInstanceOfSatisfying(
                        NexException.class,
                        e -> assertThat(e.result()).isEqualTo(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED));

        assertThat(number("SELECT count(*) FROM matchmaking_seats WHERE pid = 7"))
                .isEqualTo(1);
    }

    @Test
    void ofTwoAutoMatchesOfAPlayerTheLaterLeavesTheEarliersSession() throws Exception {
        TestPlayer first = server.connect(7);
        TestPlayer second = server.connect(7);

        assertThat(together(() -> match(first, terms().mode(1)), () -> match(second, terms().mode(2))))
                .isEmpty();

        assertThat(number("SELECT count(*) FROM matchmaking_seats WHERE pid = 7"))
                .isEqualTo(1);
    }

    @Test
    void anAutoMatchSurvivesTheEndOfTheCallersSessionInAnotherMode() throws Exception {
        TestPlayer player = player();
        long sameMode = create(player, terms().mode(1));
        long otherMode = create(player(), terms().mode(2));
        join(player, otherMode);
        server.restartWorker();

        execute("SELECT 1 FROM matchmaking_seats WHERE gid = " + sameMode + " FOR UPDATE");
        CompletableFuture<Void> call = start(() -> match(player, terms().mode(1)));
        awaitBlocked(1);
        // What another worker does, in the partition of mode 2, when the owner leaves without flag 0x10.
        execute("DELETE FROM matchmaking_seats WHERE gid = " + otherMode);
        execute("DELETE FROM matchmaking_sessions WHERE gid = " + otherMode);
        gate.commit();

        call.get(10, TimeUnit.SECONDS);
        assertThat(number("SELECT count(*) FROM matchmaking_seats WHERE pid = " + player.pid()))
                .isEqualTo(1);
    }

    /** Returns the failures. */
    private List<Throwable> together(Runnable... calls) throws Exception {
        execute("LOCK TABLE matchmaking_seats IN SHARE MODE");
        List<CompletableFuture<Void>> running =
                Stream.of(calls).map(PartitionRacesTest::start).toList();
        awaitBlocked(calls.length);
        gate.commit();
        List<Throwable> failures = new ArrayList<>();
        for (CompletableFuture<Void> call : running) {
            try {
                call.get(10, TimeUnit.SECONDS);
            } catch (ExecutionException e) {
                failures.add(e.getCause());
            }
        }
        return failures;
    }

    private static CompletableFuture<Void> start(Runnable call) {
        return CompletableFuture.runAsync(call, work -> new Thread(work).start());
    }

    private void awaitBlocked(int calls) throws Exception {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
        while (number("SELECT count(*) FROM pg_locks WHERE NOT granted") < calls) {
            assertThat(System.nanoTime() - deadlineNs)
                    .as("the calls wait in the database")
                    .isNegative();
            Thread.sleep(20);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = gate.createStatement()) {
            statement.execute(sql);
        }
    }

    private long number(String sql) throws SQLException {
        try (Statement statement = gate.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getLong(1);
        }
    }
}
