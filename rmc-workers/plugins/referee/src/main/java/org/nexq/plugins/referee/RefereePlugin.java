package org.nexq.plugins.referee;

import java.time.Duration;
import java.util.List;
import org.nexq.api.Context;
import org.nexq.api.Notifications;
import org.nexq.api.PlayerData;
import org.nexq.api.Plugin;
import org.nexq.api.Setup;
import org.nexq.api.store.Migration;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Keeps the rounds of matches, and players' statistics from the results that most of a round agree on. It needs the {@link Gatherings} hook. */
public final class RefereePlugin implements Plugin {
    static final int PROTOCOL = 120;

    record Export(List<Round> rounds, List<Stats> stats) {}

    private record Stored(RoundTable rounds, Statistics statistics) implements PlayerData {
        @Override
        public Export export(long pid) {
            return new Export(rounds.export(pid), statistics.export(pid));
        }

        @Override
        public boolean erase(long pid) {
            rounds.erase(pid);
            statistics.erase(pid);
            return false;
        }
    }

    /** Every change but the start of a round takes this lock, since one round's end changes the statistics of many players. */
    static Sql lock(Context context) {
        context.sql().lock("referee");
        return context.sql();
    }

    static NexException refusal(String name) {
        return new NexException(ResultCode.named("MatchmakeReferee::" + name));
    }

    @Override
    public String name() {
        return "referee";
    }

    @Override
    public void setup(Setup setup) {
        Context context = setup.context();
        Statistics statistics = new Statistics(context);
        RoundTable rounds = new RoundTable(context, statistics);
        setup.migrations(Migration.of(1, """
        CREATE TABLE referee_rounds (
            id ${id}, starter BIGINT NOT NULL, gid BIGINT NOT NULL, category BIGINT NOT NULL,
                    decided BOOLEAN NOT NULL, due BIGINT NOT NULL);
        CREATE INDEX referee_rounds_by_due ON referee_rounds (due);
                CREATE INDEX referee_rounds_by_starter ON referee_rounds (starter, gid);
        CREATE TABLE referee_participants (
            round_id BIGINT NOT NULL REFERENCES referee_rounds ON DELETE CASCADE, pid BIGINT NOT NULL, place INTEGER NOT NULL,
            ended BOOLEAN NOT NULL, PRIMARY KEY (round_id, pid));
        CREATE INDEX referee_participants_by_pid ON referee_participants (pid, round_id);
        CREATE TABLE referee_results (
            round_id BIGINT NOT NULL REFERENCES referee_rounds ON DELETE CASCADE, reporter BIGINT NOT NULL, pid BIGINT NOT NULL,
            flags BIGINT NOT NULL, outcome BIGINT NOT NULL, rating_change INTEGER NOT NULL, data BYTEA NOT NULL,
            PRIMARY KEY (round_id, reporter, pid));
        CREATE TABLE referee_stats (
            pid BIGINT NOT NULL, category BIGINT NOT NULL, rating BIGINT NOT NULL, recent TEXT NOT NULL, wins BIGINT NOT NULL,
            losses BIGINT NOT NULL, draws BIGINT NOT NULL, disconnections BIGINT NOT NULL, mismatches BIGINT NOT NULL,
            PRIMARY KEY (pid, category));
        """));
        setup.serve(new Rounds(
                context,
                rounds,
                setup.push(Notifications.class),
                setup.rateLimit("rounds", 100, Duration.ofMinutes(10))));
        setup.serve(statistics);
        setup.every(Duration.ofMinutes(1), "rounds", rounds::settleDue);
        setup.playerData(new Stored(rounds, statistics));
    }
}
