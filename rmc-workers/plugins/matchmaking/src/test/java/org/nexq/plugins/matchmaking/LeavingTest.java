package org.nexq.plugins.matchmaking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.nexq.model.ResultCode.CORE_EXCEPTION;
import static org.nexq.model.ResultCode.RENDEZVOUS_NOT_PARTICIPATED_GATHERING;
import static org.nexq.plugins.matchmaking.Terms.terms;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.nexq.api.CloseReason;
import org.nexq.api.store.SqlDialect;
import org.nexq.model.NexException;
import org.nexq.testkit.TestPlayer;

@ParameterizedClass
@EnumSource(SqlDialect.class)
class LeavingTest extends MatchmakingFixture {
    @Test
    void theOwnersDepartureMovesBothRolesAndTheNewOwnerHearsOfIt() {
        TestPlayer owner = player();
        long gid = create(owner, terms());
        TestPlayer heir = playerIn(gid);
        TestPlayer third = playerIn(gid);

        owner.disconnect(CloseReason.TIMED_OUT);
        Heard ownerChanged = new Heard(4000, owner.pid(), gid, heir.pid());
        Heard hostChanged = new Heard(110_000, owner.pid(), gid, 0);
        assertThat(heard(heir))
                .containsExactly(ownerChanged, hostChanged, new Heard(3007, owner.pid(), gid, owner.pid()));
        assertThat(heard(third)).containsExactly(ownerChanged, hostChanged);

        third.call("UpdateSessionURL", gid, "");
        leave(third, gid);
        assertThat(heard(heir))
                .containsExactly(
                        new Heard(110_000, third.pid(), gid, 0), new Heard(3008, third.pid(), gid, third.pid()));
        assertThat(find(heir, gid).gathering().host()).isEqualTo(heir.pid());

        refused(RENDEZVOUS_NOT_PARTICIPATED_GATHERING, () -> leave(third, gid));
        leave(heir, gid);
        assertThat(heard(heir)).isEmpty();
        gone(heir, gid);
    }

    @Test
    void withoutMigrationASessionEndsWhenItsOwnerLooksForAnother() {
        TestPlayer owner = player();
        long gid = create(owner, terms().flags(0));
        TestPlayer other = playerIn(gid);

        match(owner, terms().mode(2));
        assertThat(heard(other)).containsExactly(new Heard(109_000, owner.pid(), gid, 0));
        gone(other, gid);
    }

    @Test
    void aSessionThatMayBeEmptyStaysForAWhile() {
        TestPlayer owner = player();
        long gid = create(owner, terms().flags(Gathering.MAY_BE_EMPTY));
        leave(owner, gid);
        server.advance(Duration.ofMinutes(9));
        TestPlayer visitor = playerIn(gid);
        server.advance(Duration.ofMinutes(2));
        forgetPushes(owner);

        leave(visitor, gid);
        assertThat(heard(owner)).isEmpty();
        assertThat(find(owner, gid).participationCount()).isZero();
        server.advance(Duration.ofMinutes(11));
        gone(owner, gid);
    }

    @Test
    void theEndOfAnOldConnectionDoesNotEvictAPlayerWhoIsBack() {
        TestPlayer owner = player();
        long gid = create(owner, terms());
        TestPlayer old = playerIn(gid);
        TestPlayer back = server.connect(old.pid());
        join(back, gid);

        old.disconnect(CloseReason.TIMED_OUT);
        assertThat(participants(back, gid)).isEqualTo(pids(owner, back));
        back.disconnect();
        assertThat(participants(owner, gid)).isEqualTo(pids(owner));
    }

    @Test
    void aSeatWhoseCloseEventWasLostIsSweptAway() {
        TestPlayer owner = player();
        long gid = create(owner, terms());
        TestPlayer ghost = playerIn(gid);
        server.sql(sql ->
                sql.update("UPDATE matchmaking_seats SET connection_id = ? WHERE pid = ?", 1L << 61, ghost.pid()));
        ghost.disconnect();
        assertThat(participants(owner, gid)).isEqualTo(pids(owner, ghost));

        server.advance(Duration.ofSeconds(61));
        assertThat(participants(owner, gid)).isEqualTo(pids(owner));
    }

    @Test
    void sessionsOutliveAWorkerButNotTheFront() {
        TestPlayer owner = player();
        long gid = create(owner, terms());
        long persistent = create(player(), terms().mode(2).flags(Gathering.PERSISTENT));
        TestPlayer leaver = player();
        long empty = create(leaver, terms().mode(3).flags(Gathering.MAY_BE_EMPTY));
        leave(leaver, empty);

        server.restartWorker();
        assertThat(match(player(), terms())).isEqualTo(gid);
        server.restartFront();
        List.of(gid, persistent, empty).forEach(id -> gone(player(), id));
        assertThat(count("SELECT count(*) FROM matchmaking_seats")).isZero();
    }

    @Test
    void seatsAndRolesStayConsistentThroughRandomPlay() {
        Random random = new Random(6);
        List<TestPlayer> players =
                new ArrayList<>(Stream.generate(this::player).limit(12).toList());
        long newest = 0;
        int refusals = 0;
        for (int step = 0; step < 250; step++) {
            int index = random.nextInt(players.size());
            TestPlayer player = players.get(index);
            long gid = Math.max(1, newest - random.nextInt(3));
            try {
                switch (random.nextInt(7)) {
                    case 0, 1 -> newest = Math.max(newest, match(player, terms().flags(random.nextInt(2) * 0x210)));
                    case 2 -> player.call("JoinMatchmakeSessionEx", gid, "", false, 1 + random.nextInt(2));
                    case 3 -> leave(player, gid);
                    case 4 -> player.call("UpdateSessionHostV1", gid);
                    case 5 -> player.call("UnregisterGathering", gid);
                    default -> {
                        players.set(index, server.connect(player.pid()));
                        player.disconnect();
                    }
                }
            } catch (NexException e) {
                assertThat(e.result()).isNotEqualTo(CORE_EXCEPTION);
                refusals++;
            }
            assertThat(count("""
                    SELECT count(*) FROM matchmaking_sessions l WHERE taken NOT BETWEEN 1 AND 4
                    OR taken <> (SELECT coalesce(sum(seats), 0) FROM matchmaking_seats s WHERE s.gid = l.gid)
                    OR owner NOT IN (SELECT pid FROM matchmaking_seats s WHERE s.gid = l.gid)""")).as("after step %d", step).isZero();
        }
        assertThat(refusals).isBetween(10, 150);
        players.forEach(TestPlayer::disconnect);
        assertThat(count("SELECT (SELECT count(*) FROM matchmaking_sessions) + count(*) FROM matchmaking_seats"))
                .isZero();
    }

    private int count(String query) {
        return server.sql(sql -> sql.query(query).one(Integer.class));
    }
}
