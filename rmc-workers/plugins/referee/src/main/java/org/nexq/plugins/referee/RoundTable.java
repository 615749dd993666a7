package org.nexq.plugins.referee;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.nexq.api.Context;
import org.nexq.api.store.Sql;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;

/**
 * The stored rounds. One is decided when all its participants have ended it, or else after an hour, and is deleted an hour
 * later. A player's result is the one that over half of the participants who ended it have reported.
 */
record RoundTable(Context context, Statistics statistics) {
    /** How long a round stays open, and then how long it is kept. */
    private static final Duration STAGE_TIME = Duration.ofHours(1);

    private static final int ROUNDS_PER_RUN = 500;
    private static final int MAX_LISTED = 100;

    /** The most open rounds that one player may start in one gathering, so that nobody fills another player's list. */
    private static final int MAX_OPEN = 20;

    /** Stands for the reporter of the results that were decided on. */
    private static final long REFEREE = 0;

    private static final String RESULT = "pid, flags, outcome, rating_change, data";

    private record Header(long id, long gid, boolean decided, long category) {}

    private record Report(long reporter, Round.Result result) {
        List<Number> claim() {
            return List.of(result.flags(), result.outcome(), result.ratingChange());
        }
    }

    long add(long starter, long gid, long category, List<Long> pids) {
        Sql sql = RefereePlugin.lock(context);
        if (sql.query("SELECT count(*) FROM referee_rounds WHERE starter = ? AND gid = ? AND NOT decided", starter, gid)
                        .one(long.class)
                >= MAX_OPEN) {
            throw new NexException(ResultCode.RENDEZVOUS_LIMIT_EXCEEDED, "too many of the caller's rounds are open");
        }
        long id = sql.query(
                        "INSERT INTO referee_rounds (starter, gid, category, decided, due) VALUES (?, ?, ?, FALSE, ?) RETURNING id",
                        starter,
                        gid,
                        category,
                        now().plus(STAGE_TIME))
                .one(long.class);
        sql.batch(
                "INSERT INTO referee_participants VALUES (?, ?, ?, FALSE)",
                IntStream.range(0, pids.size())
                        .mapToObj(place -> List.of(id, pids.get(place), place))
                        .toList());
        return id;
    }

    Optional<Round> find(long id) {
        return select("id = ?", id).stream().findAny();
    }

    List<Round> openOf(long pid) {
        return select(
                "NOT decided AND id IN (SELECT round_id FROM referee_participants WHERE pid = ?) ORDER BY id DESC LIMIT ?",
                pid,
                MAX_LISTED);
    }

    List<Long> participants(long id) {
        return context.sql()
                .readOnly()
                .query("SELECT pid FROM referee_participants WHERE round_id = ? ORDER BY place", id)
                .list(Long.class);
    }

    /** A player's first report counts. The caller holds the lock. */
    void end(Round round, long pid, List<Round.Result> results) {
        Sql sql = context.sql();
        if (round.state() != 0
                || sql.update(
                                "UPDATE referee_participants SET ended = TRUE WHERE round_id = ? AND pid = ? AND NOT ended",
                                round.id(),
                                pid)
                        == 0) {
            return;
        }
        Set<Long> participants = Set.copyOf(participants(round.id()));
        addResults(
                round,
                pid,
                results.stream()
                        .filter(result -> participants.contains(result.pid()))
                        .toList());
        if (ended(round).size() == participants.size()) {
            decide(round);
        }
    }

    void settleDue() {
        String due = "due <= ? ORDER BY due LIMIT " + ROUNDS_PER_RUN;
        if (context.sql()
                .readOnly()
                .query("SELECT 1 FROM referee_rounds WHERE " + due, now())
                .exists()) {
            Sql sql = RefereePlugin.lock(context);
            select("NOT decided AND " + due, now()).forEach(this::decide);
            sql.update(
                    "DELETE FROM referee_rounds WHERE id IN (SELECT id FROM referee_rounds WHERE decided AND due <= ? LIMIT ?)",
                    now(),
                    10 * ROUNDS_PER_RUN);
        }
    }

    /** Other players' results are left out. */
    List<Round> export(long pid) {
        return select("id IN (SELECT round_id FROM referee_participants WHERE pid = ?) ORDER BY id", pid).stream()
                .map(round -> new Round(
                        round.id(),
                        round.gid(),
                        round.state(),
                        round.category(),
                        round.results().stream()
                                .filter(result -> result.pid() == pid)
                                .toList()))
                .toList();
    }

    void erase(long pid) {
        Sql sql = RefereePlugin.lock(context);
        sql.update(
                "DELETE FROM referee_results WHERE round_id IN (SELECT round_id FROM referee_participants WHERE pid = ?) AND ? IN (pid, reporter)",
                pid,
                pid);
        sql.update("DELETE FROM referee_participants WHERE pid = ?", pid);
        sql.update("UPDATE referee_rounds SET starter = 0 WHERE starter = ?", pid);
    }

    /** A player who never ended the round gets no result, or others could begin rounds just to make them lose. */
    private void decide(Round round) {
        Sql sql = context.sql();
        List<Long> ended = ended(round);
        List<Report> reports = sql.query(
                        "SELECT reporter, " + RESULT + " FROM referee_results WHERE round_id = ? ORDER BY reporter",
                        round.id())
                .list(Report.class);
        Map<Long, List<Report>> bySubject =
                reports.stream().collect(Collectors.groupingBy(report -> report.result.pid()));
        Set<Long> outvoted = new HashSet<>();
        Map<Long, Round.Result> agreed = new TreeMap<>();
        for (long pid : ended) {
            List<Report> about = bySubject.getOrDefault(pid, List.of());
            for (List<Report> alike :
                    about.stream().collect(Collectors.groupingBy(Report::claim)).values()) {
                if (2 * alike.size() > ended.size()) {
                    agreed.put(pid, alike.get(0).result);
                    about.stream()
                            .filter(report ->
                                    !report.claim().equals(alike.get(0).claim()))
                            .forEach(report -> outvoted.add(report.reporter));
                }
            }
        }
        List<Long> participants = participants(round.id());
        for (long pid : participants) {
            if (agreed.containsKey(pid)) {
                statistics.addResult(round.category(), agreed.get(pid), outvoted.contains(pid));
            } else if (!ended.contains(pid) && 2 * ended.size() > participants.size()) {
                statistics.addDisconnection(pid, round.category());
            }
        }
        sql.update("DELETE FROM referee_results WHERE round_id = ?", round.id());
        addResults(round, REFEREE, List.copyOf(agreed.values()));
        sql.update(
                "UPDATE referee_rounds SET decided = TRUE, due = ? WHERE id = ?", now().plus(STAGE_TIME), round.id());
    }

    private List<Long> ended(Round round) {
        return context.sql()
                .query("SELECT pid FROM referee_participants WHERE round_id = ? AND ended", round.id())
                .list(Long.class);
    }

    private void addResults(Round round, long reporter, List<Round.Result> results) {
        context.sql()
                .batch(
                        "INSERT INTO referee_results VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        results.stream()
                                .map(each -> List.of(
                                        round.id(),
                                        reporter,
                                        each.pid(),
                                        each.flags(),
                                        each.outcome(),
                                        each.ratingChange(),
                                        each.data()))
                                .toList());
    }

    private List<Round> select(String condition, Object... arguments) {
        Sql sql = context.sql().readOnly();
        return sql
                .query("SELECT id, gid, decided, category FROM referee_rounds WHERE " + condition, arguments)
                .list(Header.class)
                .stream()
                .map(round -> new Round(
                        round.id,
                        round.gid,
                        round.decided ? 1 : 0,
                        round.category,
                        round.decided
                                ? sql.query(
                                                "SELECT " + RESULT
                                                        + " FROM referee_results WHERE round_id = ? ORDER BY pid",
                                                round.id)
                                        .list(Round.Result.class)
                                : List.of()))
                .toList();
    }

    private Instant now() {
        return context.clock().instant();
    }
}
