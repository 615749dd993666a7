package org.nexq.plugins.matchmaking;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.nexq.api.Context;
import org.nexq.api.Counter;
import org.nexq.api.Setup;

/** Finds the best lobby for a party, or makes one. */
final class AutoMatch {
    /** The most lobbies that one call reads. */
    private static final int MAX_READ = 128;

    /** The most times that one call asks whether a player may join a lobby, which a large party reaches sooner. */
    private static final int MAX_CHECKS = 512;

    private final Context context;
    private final GameModes modes;
    private final Settings settings;
    private final Hooks hooks;
    private final RateLimits rateLimits;
    private final Lobbies lobbies;
    private final Counter joined;
    private final Counter created;

    AutoMatch(Setup setup, GameModes modes, Settings settings, Hooks hooks, RateLimits rateLimits, Lobbies lobbies) {
        context = setup.context();
        this.modes = modes;
        this.settings = settings;
        this.hooks = hooks;
        this.rateLimits = rateLimits;
        this.lobbies = lobbies;
        String help = "Auto-match calls, by whether they joined a session or created one.";
        joined = setup.counter("auto_matches", help, Map.of("outcome", "joined"));
        created = setup.counter("auto_matches", help, Map.of("outcome", "created"));
    }

    /**
     * @param wanted the session to create if none fits
     * @param alternatives tried in their order
     * @param among the only lobbies to consider, unless it is empty
     */
    Lobby match(Party party, MatchmakeSession wanted, List<SearchCriteria> alternatives, List<Long> among) {
        Lobby.check(wanted);
        boolean anyOfThose = alternatives.isEmpty() && !among.isEmpty();
        List<SearchCriteria> asked = anyOfThose ? List.of(SearchCriteria.any(wanted.codeword())) : alternatives;
        Search.checkSize(asked, among.size());
        rateLimits.beforeSearch(party.caller(), asked);
        lobbies.prepare(party, wanted);
        Attempt attempt = new Attempt(party, wanted, among);
        for (SearchCriteria criteria : asked) {
            Optional<Lobby> found = attempt.join(criteria);
            if (found.isPresent()) {
                joined.increment();
                return found.get();
            }
        }
        Lobby lobby = lobbies.create(party, wanted);
        created.increment();
        return lobby;
    }

    /** One call's searches. They share its limits, and none tries a lobby that has refused the party already. */
    private final class Attempt {
        private final Party party;
        private final MatchmakeSession wanted;
        private final VisibleLobbies viewer;
        private final Where passesPolicy;
        private final List<Long> among;
        private final Map<Long, Lobby> read = new HashMap<>();
        private final List<Long> refused = new ArrayList<>();

        Attempt(Party party, MatchmakeSession wanted, List<Long> among) {
            this.party = party;
            this.wanted = wanted;
            viewer = new VisibleLobbies(context.sql(), hooks, party.pid());
            passesPolicy = viewer.passesPolicy();
            this.among = among;
        }

        /** Seats the party in the best lobby that fits these criteria and takes it. */
        Optional<Lobby> join(SearchCriteria criteria) {
            Search search = new Search(viewer, passesPolicy, hooks, party.caller(), criteria);
            modes.enter(search.criteria);
            long rating = search.rating().orElse(wanted.attributes().get(MatchmakeSession.RATING));
            boolean searchAgain = true;
            while (searchAgain && !isSpent()) {
                List<Search.Candidate> candidates = ranked(search, rating);
                // A nearest-first search returns half its limit when all lobbies are on one side of the player.
                searchAgain = candidates.size() >= Search.CANDIDATES / 2;
                for (Search.Candidate candidate : candidates) {
                    if (isSpent() && !read.containsKey(candidate.gid())) {
                        break;
                    }
                    Lobby lobby = lobby(candidate.gid());
                    if (search.selection.widens() && Math.abs(candidate.rating() - rating) > reach(lobby)) {
                        searchAgain = false;
                    } else if (!mayCheckAnother()) {
                        break;
                    } else if (lobbies.tryJoin(lobby, party, viewer)) {
                        return Optional.of(lobby);
                    } else {
                        refused.add(lobby.id);
                    }
                }
            }
            return Optional.empty();
        }

        private boolean isSpent() {
            return read.size() >= MAX_READ || !mayCheckAnother();
        }

        private boolean mayCheckAnother() {
            return refused.size() * party.pids().size() < MAX_CHECKS;
        }

        private Lobby lobby(long gid) {
            return read.computeIfAbsent(gid, new LobbyTable(context.sql())::get);
        }

        /** Puts the best first. Among equals that is the lobby which has waited longest. */
        private List<Search.Candidate> ranked(Search search, long rating) {
            Where considered = new Where();
            if (!among.isEmpty()) {
                considered.and("gid IN (?)", among);
            }
            if (!refused.isEmpty()) {
                considered.and("gid NOT IN (?)", refused);
            }
            int progress = wanted.progressScore();
            List<Search.Candidate> candidates = new ArrayList<>(
                    search.candidates(party.seats(), considered, settings.joinClosedSessions(), rating, progress));
            if (search.selection == SelectionMethod.RANDOM) {
                Collections.shuffle(candidates, ThreadLocalRandom.current());
                return candidates;
            }
            Comparator<Search.Candidate> nearest = Comparator.comparingLong(candidate -> switch (search.selection) {
                case NEAREST_PROGRESS -> Math.abs(candidate.progress() - progress);
                case WIDENING_RANGE_AND_PROGRESS ->
                    Math.abs(candidate.rating() - rating) + Math.abs(candidate.progress() - progress);
                default -> Math.abs(candidate.rating() - rating);
            });
            candidates.sort(nearest.thenComparingLong(Search.Candidate::gid));
            if (search.selection == SelectionMethod.SCORE) {
                Map<Long, Double> scores = new HashMap<>();
                for (Search.Candidate candidate : candidates) {
                    MatchmakeSession session = lobby(candidate.gid()).session();
                    scores.put(candidate.gid(), hooks.rules().score(party.caller(), search.criteria, session));
                }
                candidates.sort(Comparator.comparingDouble(candidate -> -scores.getOrDefault(candidate.gid(), 0.0)));
            }
            return candidates;
        }
    }

    /** How far from its own rating a lobby takes players by now. */
    private double reach(Lobby lobby) {
        Instant now = context.clock().instant();
        long ageSeconds = Duration.between(
                        lobby.session().startedTime().toInstant().orElse(now), now)
                .toSeconds();
        return settings.ratingRange() + (double) settings.ratingRangePerSecond() * Math.max(0, ageSeconds);
    }
}
