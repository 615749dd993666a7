package org.nexq.plugins.ranking2;

import org.nexq.model.U32;
import org.nexq.model.U64;

/** A score to store. {@code misc} is the game's own. */
public record ScoreData(
        @U64 long misc, @U32 long category, @U32 long score) {}
