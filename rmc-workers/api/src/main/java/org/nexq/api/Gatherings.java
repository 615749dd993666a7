package org.nexq.api;

import java.util.List;

/**
 * The hook that knows who is in a lobby or a community. The stock {@code matchmaking} plugin supplies it, and messages
 * to a gathering need it. It is called from handlers, and may block.
 */
@FunctionalInterface
public interface Gatherings {
    /** Returns the pids of a gathering's participants, or none if there is no such gathering. */
    List<Long> participantsOf(long gatheringId);
}
