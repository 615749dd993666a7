package org.nexq.plugins.matchmaking;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.nexq.api.Caller;
import org.nexq.api.store.Sql;
import org.nexq.model.ResultRange;

/** One player's criteria, as the game's rules have adjusted them, turned into queries. */
final class Search {
    /** The most lobbies that auto-match weighs for one set of criteria. It keeps a call's cost from growing with them. */
    static final int CANDIDATES = 32;

    private static final String RATING = "attribute" + MatchmakeSession.RATING;

    final SearchCriteria criteria;
    final Selection selection;

    private final Sql sql;
    private final boolean filtersOnRating;
    private final Where visible = new Where();

    record Candidate(long gid, long rating, int progress) {}

    Search(Sql sql, Hooks hooks, Caller caller, SearchCriteria asked) {
        this.sql = sql;
        criteria = hooks.rules().adjustCriteria(caller, asked);
        selection = Selection.of(criteria);
        filtersOnRating = hooks.rules().filtersOnRating(criteria);
        // A friend list may come from another service, so it is fetched only when it can matter.
        if (new LobbyTable(sql).anyForFriendsOnly()) {
            visible.and(
                    "(policy <> ? OR owner = ? OR owner IN (?))",
                    Gathering.FRIENDS_ONLY,
                    caller.pid(),
                    hooks.friendsOf(caller.pid()));
        }
    }

    /** The rating that the player gave in the criteria, if any. */
    OptionalLong rating() {
        return Range.parse(criteria.attribute(MatchmakeSession.RATING)).stream()
                .mapToLong(Range::middle)
                .findFirst();
    }

    /** Pages are in a fixed order, so that they neither overlap nor leave gaps. */
    List<Lobby> browse(ResultRange range) {
        Where where = fitting("");
        if (criteria.vacantOnly()) {
            where.and("free >= ?", Math.max(1, criteria.vacantParticipants()));
        }
        if (criteria.excludeLocked()) {
            where.and("is_open");
        }
        if (criteria.excludeUserPasswordSet()) {
            where.and("NOT has_user_password");
        }
        if (criteria.excludeSystemPasswordSet()) {
            where.and("system_password = ''");
        }
        if (!criteria.codeword().isEmpty()) {
            where.and("codeword = ?", (Object) codeword());
        }
        boolean byRating =
                selection != Selection.RANDOM && selection != Selection.NEAREST_PROGRESS && rating().isPresent();
        return new LobbyTable(sql)
                .page(where, byRating ? "abs(" + RATING + " - " + rating().getAsLong() + "), gid" : "gid", range);
    }

    /**
     * Returns the lobbies that fit and have room, or, where there are too many, those nearest to the player's rating or
     * progress. Few matches are found fastest by their attributes; among many, a walk outwards from the player's own
     * value ends soon.
     *
     * @param among the only lobbies to consider, unless it is empty
     */
    List<Candidate> candidates(int seats, List<Long> among, long rating, int progress) {
        Where joinable = new Where().and("matchable").and("codeword = ?", (Object) codeword());
        int needed = Math.max(seats, criteria.vacantParticipants());
        if (needed > 1) {
            joinable.and("free >= ?", needed);
        }
        if (!among.isEmpty()) {
            joinable.and("gid IN (?)", among);
        }
        List<Candidate> some = select(fitting("").and(joinable), "", CANDIDATES);
        if (some.size() < CANDIDATES || selection == Selection.RANDOM) {
            return some;
        }
        boolean byProgress = selection == Selection.NEAREST_PROGRESS;
        String column = byProgress ? "progress" : RATING;
        long own = byProgress ? progress : rating;
        // The unary plus keeps SQLite from the index of attributes, after which it would have to sort every match.
        List<Candidate> nearest = new ArrayList<>();
        nearest.addAll(
                select(fitting("+").and(joinable).and(column + " >= ?", own), " ORDER BY " + column, CANDIDATES / 2));
        nearest.addAll(select(
                fitting("+").and(joinable).and(column + " < ?", own), " ORDER BY " + column + " DESC", CANDIDATES / 2));
        return nearest;
    }

    private List<Candidate> select(Where where, String order, int limit) {
        return sql.query(
                        "SELECT gid, " + RATING + ", progress FROM matchmaking_sessions WHERE " + where + order
                                + " LIMIT " + limit,
                        where.arguments())
                .list(Candidate.class);
    }

    private Where fitting(String prefix) {
        Where where = new Where()
                .and(prefix + "game_mode", Range.parse(criteria.gameMode()))
                .and("system_type", Range.parse(criteria.systemType()))
                .and("min_seats", Range.parse(criteria.minParticipants()))
                .and("max_seats", Range.parse(criteria.maxParticipants()));
        for (int i = 0; i < MatchmakeSession.ATTRIBUTES; i++) {
            if (i != MatchmakeSession.RATING || filtersOnRating) {
                where.and(
                        (i == MatchmakeSession.RATING ? "" : prefix) + "attribute" + i,
                        Range.parse(criteria.attribute(i)));
            }
        }
        if (criteria.referGid() != 0) {
            where.and("refer_gid = ?", criteria.referGid());
        }
        return where.and(visible);
    }

    private byte[] codeword() {
        return criteria.codeword().getBytes(StandardCharsets.UTF_8);
    }
}
