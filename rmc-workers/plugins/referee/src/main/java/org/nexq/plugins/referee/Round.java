package org.nexq.plugins.referee;

import java.util.List;
import org.nexq.model.Max;
import org.nexq.model.Pid;
import org.nexq.model.QBuffer;
import org.nexq.model.U32;
import org.nexq.model.U64;

/** A round. Its state is 0 while it is open, and 1 once its results are decided. */
public record Round(
        @U64 long id, @U32 long gid, @U32 long state, @U32 long category, List<Result> results) {
    static final int MAX_PLAYERS = 128;

    /** Begins one among participants of a gathering. */
    public record StartParam(
            @U32 long category,
            @U32 long gid,
            @Max(MAX_PLAYERS) List<@Pid Long> pids) {}

    /** One player's report of how it went. */
    public record EndParam(@U64 long id, @Max(MAX_PLAYERS) List<Result> results) {}

    /** How it went for one player. The outcome is taken as 0 for a loss, 1 for a win and 2 for a draw. */
    public record Result(
            @Pid long pid,
            @U32 long flags,
            @U32 long outcome,
            int ratingChange,
            @Max(1024) @QBuffer byte[] data) {}
}
