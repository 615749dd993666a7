package org.nexq.plugins.rankinglegacy;

import java.util.List;
import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** Each reply begins with a code that is fixed for its method. */
public final class Replies {
    static final short READ_ONE = 20;
    static final short READ_MANY = 30;
    static final short WROTE_ONE = 50;
    static final short WROTE_MANY = 100;

    private Replies() {}

    /** A page of a leaderboard. */
    @Inline
    public record Page(short code, List<Rank> ranks) {}

    /** One score with its rank, and its player's common data. */
    public record Rank(
            @U32 long uniqueId,
            @Pid long pid,
            @U32 long rank,
            Category category,
            List<@U32 Long> values,
            @U8 int group,
            @U32 long param,
            byte[] commonData) {}

    /** The two values of a score. */
    @Inline
    public record Values(short code, List<@U32 Long> values) {}

    /** A player's common data. */
    @Inline
    public record CommonData(short code, byte[] data) {}

    /** A score's group. */
    @Inline
    public record Group(short code, @U8 int group) {}

    /** A rank, or the size of a leaderboard. */
    @Inline
    public record Count(short code, @U32 long count) {}
}
