package org.nexq.plugins.ranking2;

import org.nexq.model.U16;
import org.nexq.model.U32;
import org.nexq.model.U8;

/** A category's rules. January is the lowest bit of {@code resetMonths}. */
public record CategorySetting(
        @U32 long minScore,
        @U32 long maxScore,
        @U32 long lowestRank,
        @U16 int resetMonths,
        @U8 int resetDay,
        @U8 int resetHour,
        @U8 int resetMode,
        @U8 int pastSeasons,
        boolean ascending) {}
