package org.nexq.plugins.matchmaking;

import java.time.Duration;
import java.util.List;

/**
 * The section {@code settings.matchmaking}.
 *
 * @param leaveOtherSessions whether creating or auto-matching takes the caller out of earlier sessions, but their team's
 * @param joinClosedSessions whether a closed session may be joined by its id, or by an auto-match that does not exclude it
 * @param participantsMayClose whether every participant may close and open a session, and not its owner alone
 * @param allowStrangersInParties whether a caller may seat, or hand a session to, players who have no tie to the caller
 * @param ignoredAttributes the indexes of the attributes that no search looks at
 * @param openParticipantLists whether anybody who can look a session up may list its participants
 * @param publicUrlFirst whether a player's public URL comes before their local ones
 * @param countWithoutJoiners whether the reply to a join counts only the seats that were taken before it
 * @param ignoreUnknownNotifications whether notification data outside the categories for games is dropped, and not refused
 * @param ratingRange how far from a new session's rating the widening selection methods reach
 * @param ratingRangePerSecond how much further they reach for each second of a session's age
 * @param officialCommunityOwners the pids that may create official communities
 */
record Settings(
        boolean leaveOtherSessions,
        boolean joinClosedSessions,
        boolean participantsMayClose,
        boolean allowStrangersInParties,
        List<Integer> ignoredAttributes,
        boolean openParticipantLists,
        boolean publicUrlFirst,
        boolean countWithoutJoiners,
        boolean ignoreUnknownNotifications,
        int maxSessionsPerPlayer,
        Duration emptySessionLifetime,
        long ratingRange,
        long ratingRangePerSecond,
        int maxCommunitiesOwned,
        int maxCommunitiesJoined,
        List<Long> officialCommunityOwners) {
    private static final long ANY_RATING = 0xFFFFFFFFL;

    static final Settings DEFAULTS = new Settings(
            true,
            false,
            false,
            false,
            List.of(),
            false,
            false,
            false,
            false,
            8,
            Duration.ofMinutes(10),
            ANY_RATING,
            0,
            4,
            64,
            List.of());

    Settings {
        requireBetween("max-sessions-per-player", maxSessionsPerPlayer, 1, Integer.MAX_VALUE);
        ignoredAttributes.forEach(
                index -> requireBetween("each of ignored-attributes", index, 0, Structures.MAX_ATTRIBUTES - 1));
        requireBetween("rating-range", ratingRange, 0, ANY_RATING);
        requireBetween("rating-range-per-second", ratingRangePerSecond, 0, ANY_RATING);
        requireBetween("max-communities-owned", maxCommunitiesOwned, 0, Integer.MAX_VALUE);
        requireBetween("max-communities-joined", maxCommunitiesJoined, 0, Integer.MAX_VALUE);
    }

    private static void requireBetween(String key, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(key + " must be from " + min + " to " + max + ", not " + value);
        }
    }
}
