package org.nexq.plugins.matchmaking;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.Counter;
import org.nexq.api.Setup;

/** Finds the best lobby for a party, or makes one. */
final class AutoMatch {
    private final Context context;
    private final Settings settings;
    private final Hooks hooks;
    private final Lobbies lobbies;
    private final Counter joined;
    private final Counter created;

    AutoMatch(Setup setup, Settings settings, Hooks hooks, Lobbies lobbies) {
        context = setup.context();
        this.settings = settings;
        this.hooks = hooks;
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
        lobbies.prepare(party);
        LobbyTable table = new LobbyTable(context.sql());
        boolean anyOfThose = alternatives.isEmpty() && !among.isEmpty();
        for (SearchCriteria criteria : anyOfThose ? List.of(SearchCriteria.any(wanted.codeword())) : alternatives) {
            Search search = new Search(context.sql(), hooks, party.caller(), criteria);
            long rating = search.rating().orElse(wanted.attributes().get(MatchmakeSession.RATING));
            List<Search.Candidate> candidates =
                    new ArrayList<>(search.candidates(party.seats(), among, rating, wanted.progressScore()));
            rank(candidates, search, party.caller(), rating, wanted.progressScore());
            for (Search.Candidate candidate : candidates) {
                Lobby lobby = table.get(candidate.gid());
                boolean inReach = !search.selection.widens() || Math.abs(candidate.rating() - rating) <= reach(lobby);
                if (inReach && lobbies.tryJoin(lobby, party)) {
                    joined.increment();
                    return lobby;
                }
            }
        }
        Lobby lobby = lobbies.create(party, wanted);
        created.increment();
        return lobby;
    }

    /** Puts the best first. Among equals that is the lobby which has waited longest. */
    private void rank(List<Search.Candidate> candidates, Search search, Caller caller, long rating, int progress) {
        if (search.selection == Selection.RANDOM) {
            Collections.shuffle(candidates, ThreadLocalRandom.current());
            return;
        }
        Comparator<Search.Candidate> nearest = Comparator.comparingLong(candidate -> switch (search.selection) {
            case NEAREST_PROGRESS -> Math.abs(candidate.progress() - progress);
            case WIDENING_RANGE_AND_PROGRESS ->
                Math.abs(candidate.rating() - rating) + Math.abs(candidate.progress() - progress);
            default -> Math.abs(candidate.rating() - rating);
        });
        candidates.sort(nearest.thenComparingLong(Search.Candidate::gid));
        if (search.selection == Selection.SCORE) {
            Map<Long, Double> scores = new HashMap<>();
            new LobbyTable(context.sql())
                    .findAll(candidates.stream().map(Search.Candidate::gid).toList())
                    .forEach((gid, lobby) ->
                            scores.put(gid, hooks.rules().score(caller, search.criteria, lobby.session())));
            candidates.sort(Comparator.comparingDouble(candidate -> -scores.getOrDefault(candidate.gid(), 0.0)));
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
