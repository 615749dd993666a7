package org.nexq.api;

import java.util.Set;

/** The hook that knows who is friends with whom, for matchmaking and rankings. It is called from handlers, and may block. */
@FunctionalInterface
public interface Friends {
    /** Returns the pids of a player's friends. */
    Set<Long> friendsOf(long pid);
}
