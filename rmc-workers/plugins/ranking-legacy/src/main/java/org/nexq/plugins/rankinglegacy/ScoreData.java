package org.nexq.plugins.rankinglegacy;

import java.util.List;
import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** A score of two values. No source says what {@code group} and {@code param} mean; they are stored and given back. */
public record ScoreData(
        @U32 long category,
        List<@U32 Long> values,
        @U8 int group,
        @U32 long param) {
    /** The same with a limit, which is ignored since no source says what it limits. */
    public record WithLimit(
            @U32 long category,
            List<@U32 Long> values,
            @U8 int group,
            @U32 long param,
            @U16 int limit) {}
}
