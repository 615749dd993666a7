package org.nexq.plugins.matchmaking;

import java.time.Duration;
import java.util.List;
import org.nexq.api.Caller;
import org.nexq.api.RateLimit;
import org.nexq.api.Setup;

/** How often an account may guess at a secret, or act for other players. Beyond that a call fails. */
final class RateLimits {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final RateLimit passwords;
    private final RateLimit codewords;
    private final RateLimit others;

    RateLimits(Setup setup) {
        passwords = setup.rateLimit("passwords", 20, MINUTE);
        // A game that waits for a room searches for its codeword again and again.
        codewords = setup.rateLimit("codewords", 120, MINUTE);
        others = setup.rateLimit("other-players", 2 * Structures.MAX_PARTY, MINUTE);
    }

    /** Comes before the comparison. If only wrong passwords counted, the right one would still get through. */
    void beforePassword(Caller caller) {
        passwords.acquire(caller);
    }

    void beforeSearch(Caller caller, List<SearchCriteria> criteria) {
        int given = (int) criteria.stream()
                .map(SearchCriteria::codeword)
                .filter(codeword -> !codeword.isEmpty())
                .distinct()
                .count();
        if (given > 0) {
            codewords.acquire(caller, given);
        }
    }

    /** Counts players whom the caller seats, or hands a session that they are not in. */
    void beforeInvolving(Caller caller, int players) {
        if (players > 0) {
            others.acquire(caller, players);
        }
    }
}
