package org.nexq.plugins.referee;

import java.util.List;
import org.nexq.model.Inline;
import org.nexq.model.Pid;
import org.nexq.model.ResultCode;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** A player's statistics in a category. The recent ones cover their last 20 rounds. */
public record Stats(
        @U64 long uniqueId,
        @U32 long category,
        @Pid long pid,
        Counts recent,
        Counts total,
        @U32 long rating) {
    static final Stats NONE = new Stats(0, 0, 0, Counts.NONE, Counts.NONE, 0);

    /** How many rounds ended in each way. */
    @Inline
    public record Counts(
            @U32 long disconnections,
            @U32 long violations,
            @U32 long mismatches,
            @U32 long wins,
            @U32 long losses,
            @U32 long draws) {
        static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);
    }

    /** Names a player's statistics. */
    public record Target(@Pid long pid, @U32 long category) {}

    /** Begins the caller's statistics in a category. */
    public record InitParam(@U32 long category, @U32 long rating) {}

    /** A value and a result for each target. The value of a failure is zeroed. */
    @Inline
    public record Batch(List<Stats> values, List<ResultCode> results) {}
}
