package org.nexq.plugins.ranking2;

import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U64;
import org.nexq.model.U8;

/** Asks for a page of a leaderboard. The pid and the unique id name a player, or are 0 for the caller. */
public record GetParam(
        @U64 long uniqueId,
        @Pid long pid,
        @U32 long category,
        @U32 long offset,
        @U32 long length,
        int sortFlags,
        int options,
        @U8 Mode mode,
        @U8 int seasonsBack) {
    /** Which page. */
    public enum Mode {
        /** The player's own scores. */
        OWN,
        /** The scores around the player's best. */
        AROUND,
        /** The scores from an offset on. */
        RANGE,
        /** Those of the caller and their friends, ranked among themselves. */
        FRIENDS
    }

    GetByListParam page() {
        return new GetByListParam(category, offset, length, sortFlags, options, seasonsBack);
    }
}
