package org.nexq.plugins.matchmaking;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.nexq.api.Caller;
import org.nexq.model.NexException;
import org.nexq.model.ResultCode;
import org.nexq.model.ResultRange;

/** One player's criteria, as the game's rules have adjusted them, turned into queries. */
final class Search {
    /** The most lobbies that auto-match compares with each other. It keeps a call's cost from growing with them. */
    static final int CANDIDATES = 32;

    /** The most values and ranges in the lists of one call. Real games send up to 100 in a list. */
    static final int MAX_LISTED = 2048;

    private static final String RATING = "attribute" + MatchmakeSession.RATING;

    final SearchCriteria criteria;
    final SelectionMethod selection;

    private final VisibleLobbies viewer;
    private final Where passesPolicy;
    private final boolean filtersOnRating;

    record Candidate(long gid, long rating, int progress) {}

    /** @param passesPolicy the viewer's, which all searches of a call share */
    Search(VisibleLobbies viewer, Where passesPolicy, Hooks hooks, Caller caller, SearchCriteria asked) {
        this.viewer = viewer;
        this.passesPolicy = passesPolicy;
        criteria = hooks.adjust(caller, asked);
        selection = SelectionMethod.of(criteria);
        filtersOnRating = hooks.rules().filtersOnRating(criteria);
    }

    /**
     * Refuses a call whose criteria would make too large queries.
     *
     * @param targets how many gathering ids each search is limited to
     */
    static void checkSize(List<SearchCriteria> alternatives, int targets) {
        long listed = alternatives.stream()
                .flatMap(criteria -> Stream.concat(
                        criteria.attributes().stream(),
                        Stream.of(
                                criteria.gameMode(),
                                criteria.systemType(),
                                criteria.minParticipants(),
                                criteria.maxParticipants())))
                .filter(text -> text.contains("|"))
                .mapToLong(text -> 1 + text.chars().filter(c -> c == '|').count())
                .sum();
        if (listed + (long) targets * alternatives.size() > MAX_LISTED) {
            throw new NexException(
                    ResultCode.CORE_INVALID_ARGUMENT,
                    "the lists in a call's criteria have at most " + MAX_LISTED + " entries together");
        }
    }

    /** The rating that the player gave in the criteria, if any. */
    OptionalLong rating() {
        return Range.parse(criteria.attribute(MatchmakeSession.RATING)).stream()
                .mapToLong(Range::middle)
                .findFirst();
    }

    /** Unless a random page is asked for, the order is fixed, so that pages leave no gaps. */
    List<VisibleLobbies.Seen> browse(ResultRange range) {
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
        boolean byRating = selection != SelectionMethod.RANDOM
                && selection != SelectionMethod.NEAREST_PROGRESS
                && rating().isPresent();
        String order = byRating ? "abs(" + RATING + " - " + rating().getAsLong() + "), gid" : "gid";
        return viewer.page(where, order, ResultPage.of(range), VisibleLobbies.Route.SEARCHED);
    }

    /**
     * Returns the lobbies that fit and have room, or, where there are too many, those nearest to the player's rating or
     * progress. Few matches are found fastest by their attributes; among many, a walk outwards from the player's own
     * value ends soon.
     *
     * @param considered a further condition on the lobbies
     * @param mayBeClosed whether closed lobbies count too, if the criteria do not exclude them
     */
    List<Candidate> candidates(int seats, Where considered, boolean mayBeClosed, long rating, int progress) {
        Where joinable = new Where()
                .and(considered)
                .and(
                        mayBeClosed && !criteria.excludeLocked()
                                ? "taken > 0 AND free > 0 AND NOT has_user_password AND system_password = ''"
                                : "matchable");
        int needed = Math.max(seats, criteria.vacantParticipants());
        if (needed > 1) {
            joinable.and("free >= ?", needed);
        }
        Where all = fitting("").and(joinable);
        List<Candidate> some = viewer.sql
                .query(selection(all, "", CANDIDATES), all.arguments())
                .list(Candidate.class);
        if (some.size() < CANDIDATES || selection == SelectionMethod.RANDOM) {
            return some;
        }
        boolean byProgress = selection == SelectionMethod.NEAREST_PROGRESS;
        String column = byProgress ? "progress" : RATING;
        long own = byProgress ? progress : rating;
        // The unary plus keeps SQLite from the index of attributes, after which it would have to sort every match.
        Where above = fitting("+").and(joinable).and(column + " >= ?", own);
        Where below = fitting("+").and(joinable).and(column + " < ?", own);
        return viewer.sql
                .query(
                        "SELECT * FROM (" + selection(above, " ORDER BY " + column, CANDIDATES / 2)
                                + ") AS above UNION ALL SELECT * FROM ("
                                + selection(below, " ORDER BY " + column + " DESC", CANDIDATES / 2) + ") AS below",
                        new Where().and(above).and(below).arguments())
                .list(Candidate.class);
    }

    private static String selection(Where where, String order, int limit) {
        return "SELECT gid, " + RATING + ", progress FROM matchmaking_sessions WHERE " + where + order + " LIMIT "
                + limit;
    }

    private Where fitting(String prefix) {
        Where where = new Where()
                .and(prefix + "game_mode", Range.parse(criteria.gameMode()))
                .and("system_type", Range.parse(criteria.systemType()))
                .and("min_seats", Range.parse(criteria.minParticipants()))
                .and("max_seats", Range.parse(criteria.maxParticipants()));
        for (int i = 0; i < Structures.MAX_ATTRIBUTES; i++) {
            if (i != MatchmakeSession.RATING || filtersOnRating) {
                where.and(
                        (i == MatchmakeSession.RATING ? "" : prefix) + "attribute" + i,
                        Range.parse(criteria.attribute(i)));
            }
        }
        if (criteria.referGid() != 0) {
            where.and("refer_gid = ?", criteria.referGid());
        }
        if (criteria.excludeNonHostPid()) {
            where.and("has_host");
        }
        return where.and("codeword = ?", (Object) criteria.codeword().getBytes(StandardCharsets.UTF_8))
                .and(passesPolicy);
    }
}
