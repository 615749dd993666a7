package org.nexq.plugins.ranking2;

import java.util.List;
import org.nexq.model.DateTime;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** A histogram. Its {@code counts} begin with the lowest scores. */
public record ChartInfo(
        DateTime created,
        @U32 long index,
        @U32 long category,
        int season,
        @U8 int bins,
        @U8 int samplingRate,
        boolean ascending,
        @U32 long size,
        @U32 long highest,
        @U32 long lowest,
        @U32 long median,
        double mean,
        @U32 long highestInBins,
        @U32 long lowestInBins,
        @U32 long binWidth,
        @U32 long attribute1,
        @U32 long attribute2,
        List<@U32 Long> counts) {
    /** Asks for one. */
    public record Param(@U32 long index, @U8 int seasonsBack) {}
}
