package org.nexq.plugins.matchmaking;

import java.util.Set;
import org.nexq.api.Caller;
import org.nexq.api.Context;
import org.nexq.api.Friends;

/** What the game has supplied, or what holds without it. */
record Hooks(Context context, Settings settings) {
    private static final MatchmakingRules STOCK = new MatchmakingRules() {};

    MatchmakingRules rules() {
        return context.hook(MatchmakingRules.class).orElse(STOCK);
    }

    /** What to search for: without the ignored attributes, and then as the game's rules would have it. */
    SearchCriteria adjust(Caller caller, SearchCriteria asked) {
        SearchCriteria criteria = asked;
        for (int index : settings.ignoredAttributes()) {
            criteria = criteria.withAttribute(index, "");
        }
        return rules().adjustCriteria(caller, criteria);
    }

    Set<Long> friendsOf(long pid) {
        return context.hook(Friends.class)
                .map(friends -> friends.friendsOf(pid))
                .orElse(Set.of());
    }

    /** The codeword that a player's connection last browsed for. */
    String lastCodewordOf(long pid) {
        return context.sessions()
                .byPid(pid)
                .flatMap(session -> session.get(Browsing.CODEWORD))
                .orElse("");
    }
}
