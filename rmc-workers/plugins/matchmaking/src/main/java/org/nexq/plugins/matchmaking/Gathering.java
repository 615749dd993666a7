package org.nexq.plugins.matchmaking;

import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.U16;
import org.nexq.model.U32;

/**
 * What sessions and communities have in common.
 *
 * @param id the gathering id, which the server sets
 * @param owner the player who may edit and end it, whom the server sets
 * @param host the player whom the others connect to, whom the server sets
 * @param minParticipants the game's own; it can be searched for
 * @param maxParticipants the number of seats, or 0 for no limit
 * @param participationPolicy {@link #FRIENDS_ONLY}, or any other value for everybody
 * @param policyArgument 1 if a session closes when its owner changes; any other value is the game's own
 * @param flags a sum of the flags declared here
 * @param state the game's own
 * @param description the game's own
 */
public record Gathering(
        @U32 long id,
        @Pid long owner,
        @Pid long host,
        @U16 int minParticipants,
        @U16 int maxParticipants,
        int participationPolicy,
        int policyArgument,
        int flags,
        int state,
        @Max(256) String description) {
    /** The policy under which only the owner's friends find and join it. */
    public static final int FRIENDS_ONLY = 98;

    /** Flag: it stays as it is, and tells nobody, when a participant leaves. */
    public static final int PERSISTENT = 0x1;
    /** Flag: when the owner leaves, another participant takes over. Without it the gathering ends. */
    public static final int MIGRATE_OWNER = 0x10;
    /** Flag: membership of a community ends with the member's connection. */
    public static final int LEAVE_ON_DISCONNECT = 0x40;
    /** Flag: it may be empty. It has the effect of {@link #PERSISTENT}. */
    public static final int MAY_BE_EMPTY = 0x80;
    /** Flag: a participant who becomes the host may become the owner too. */
    public static final int HOST_MAY_OWN = 0x200;
    /** Flag: all participants hear of joins and leaves, not the owner alone. */
    public static final int VERBOSE = 0x400;
    /** Flag: as {@link #VERBOSE}, and a newcomer also hears of each earlier participant. */
    public static final int VERBOSE_WITH_ROSTER = 0x800;

    boolean hasAny(int mask) {
        return (flags & mask) != 0;
    }

    boolean closesOnOwnerChange() {
        return policyArgument == 1;
    }

    int capacity() {
        return maxParticipants == 0 ? Integer.MAX_VALUE : maxParticipants;
    }

    Gathering withState(int newState) {
        return new Gathering(
                id,
                owner,
                host,
                minParticipants,
                maxParticipants,
                participationPolicy,
                policyArgument,
                flags,
                newState,
                description);
    }

    Gathering with(long id, long owner, long host) {
        return new Gathering(
                id,
                owner,
                host,
                minParticipants,
                maxParticipants,
                participationPolicy,
                policyArgument,
                flags,
                state,
                description);
    }
}
