package org.nexq.plugins.ranking2;

import org.nexq.model.U32;
import org.nexq.model.U8;

/** Asks for a page of some players' scores. Option 0x1 adds the Miis, and sort flag 0x4 lists the caller first in a tie. */
public record GetByListParam(
        @U32 long category,
        @U32 long offset,
        @U32 long length,
        int sortFlags,
        int options,
        @U8 int seasonsBack) {}
