package org.nexq.plugins.rankinglegacy;

/** Which page of a leaderboard. */
public enum Mode {
    /** The scores from an offset on. */
    TOP,
    /** Those around the caller's best. */
    AROUND,
    /** As {@link #TOP}, among the caller and their friends. */
    FRIENDS_TOP,
    /** As {@link #AROUND}, among the caller and their friends. */
    FRIENDS_AROUND,
    /** The caller's own. */
    OWN
}
