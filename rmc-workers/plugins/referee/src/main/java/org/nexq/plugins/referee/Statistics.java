package org.nexq.plugins.referee;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.nexq.api.Call;
import org.nexq.api.Context;
import org.nexq.api.Method;
import org.nexq.api.Protocol;
import org.nexq.api.store.Sql;
import org.nexq.model.Max;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/** Players' statistics, which anybody may read. Rounds count only once a player has created theirs. */
@Protocol(id = RefereePlugin.PROTOCOL, name = "MatchmakeReferee", restartable = true)
record Statistics(Context context) {
    private static final int MAX_CATEGORIES = 256;
    private static final int MAX_TARGETS = 128;
    private static final int RECENT_ROUNDS = 20;
    private static final long MAX_RATING = 0xFFFF_FFFFL;
    private static final String OUTCOMES = "lwd";

    /** @param recent a letter for each round, newest first: one of the outcomes, in upper case if the player was outvoted, or x for a disconnection */
    private record Stored(
            long pid,
            long category,
            long rating,
            String recent,
            long wins,
            long losses,
            long draws,
            long disconnections,
            long mismatches) {
        Stats stats() {
            return new Stats(
                    0,
                    category,
                    pid,
                    new Stats.Counts(count("x"), 0, count("LWD"), count("wW"), count("lL"), count("dD")),
                    new Stats.Counts(disconnections, 0, mismatches, wins, losses, draws),
                    rating);
        }

        private long count(String letters) {
            return recent.chars().filter(letter -> letters.indexOf(letter) >= 0).count();
        }
    }

    @Method(8)
    Stats getStatsPrimary(Stats.Target target) {
        return find(target.pid(), target.category()).orElseThrow(() -> RefereePlugin.refusal("StatsNotFound"));
    }

    @Method(9)
    Stats.Batch getStatsPrimaries(@Max(MAX_TARGETS) List<Stats.Target> targets) {
        List<Optional<Stats>> found = targets.stream()
                .map(target -> find(target.pid(), target.category()))
                .toList();
        ResultCode notFound = RefereePlugin.refusal("StatsNotFound").result();
        return new Stats.Batch(
                found.stream().map(each -> each.orElse(Stats.NONE)).toList(),
                found.stream()
                        .map(each -> each.isPresent() ? ResultCode.SUCCESS : notFound)
                        .toList());
    }

    /** No request names a unique id, so a player has at most one set in a category. */
    @Method(10)
    List<Stats> getStatsAll(Stats.Target target) {
        return find(target.pid(), target.category()).stream().toList();
    }

    @Method(11)
    Stats createStats(Call call, Stats.InitParam param) {
        long pid = call.caller().pid();
        Sql sql = RefereePlugin.lock(context);
        if (sql.update(
                        "INSERT INTO referee_stats VALUES (?, ?, ?, '', 0, 0, 0, 0, 0) ON CONFLICT DO NOTHING",
                        pid,
                        param.category(),
                        param.rating())
                == 0) {
            throw RefereePlugin.refusal("AlreadyExists");
        } else if (export(pid).size() > MAX_CATEGORIES) {
            throw new NexException(
                    ResultCode.RENDEZVOUS_LIMIT_EXCEEDED,
                    "a player has statistics in at most " + MAX_CATEGORIES + " categories");
        }
        return find(pid, param.category()).orElseThrow();
    }

    @Method(12)
    Stats getOrCreateStats(Call call, Stats.InitParam param) {
        RefereePlugin.lock(context);
        return find(call.caller().pid(), param.category()).orElseGet(() -> createStats(call, param));
    }

    @Method(13)
    void resetStats(Call call) {
        erase(call.caller().pid());
    }

    /** The caller holds the lock. An unknown outcome changes the rating and takes a place among the recent rounds, but adds to no count. */
    void addResult(long category, Round.Result result, boolean outvoted) {
        String letter = result.outcome() < OUTCOMES.length()
                ? OUTCOMES.substring((int) result.outcome(), (int) result.outcome() + 1)
                : "-";
        add(result.pid(), category, outvoted ? letter.toUpperCase(Locale.ROOT) : letter, result.ratingChange());
    }

    void addDisconnection(long pid, long category) {
        add(pid, category, "x", 0);
    }

    List<Stats> export(long pid) {
        return context
                .sql()
                .readOnly()
                .query("SELECT * FROM referee_stats WHERE pid = ? ORDER BY category", pid)
                .list(Stored.class)
                .stream()
                .map(Stored::stats)
                .toList();
    }

    void erase(long pid) {
        RefereePlugin.lock(context).update("DELETE FROM referee_stats WHERE pid = ?", pid);
    }

    private void add(long pid, long category, String letter, int ratingChange) {
        Stats.Counts more =
                new Stored(pid, category, 0, letter, 0, 0, 0, 0, 0).stats().recent();
        find(pid, category)
                .ifPresent(before -> context.sql()
                        .update(
                                """
        UPDATE referee_stats SET rating = ?, recent = substr(? || recent, 1, ?), wins = wins + ?, losses = losses + ?,
        draws = draws + ?, disconnections = disconnections + ?, mismatches = mismatches + ? WHERE pid = ? AND category = ?
        """,
                                Math.max(0, Math.min(MAX_RATING, before.rating() + ratingChange)),
                                letter,
                                RECENT_ROUNDS,
                                more.wins(),
                                more.losses(),
                                more.draws(),
                                more.disconnections(),
                                more.mismatches(),
                                pid,
                                category));
    }

    private Optional<Stats> find(long pid, long category) {
        return context.sql()
                .readOnly()
                .query("SELECT * FROM referee_stats WHERE pid = ? AND category = ?", pid, category)
                .first(Stored.class)
                .map(Stored::stats);
    }
}
