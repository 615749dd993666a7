package org.nexq.plugins.datastore;

import java.util.List;
import org.nexq.model.U32;
import org.nexq.model.U8;

/**
 * A page of a search.
 *
 * @param totalCountType 0 if the total is exact, 1 if there are at least so many, 3 if it was not asked for
 */
public record SearchResult(
        @U32 long totalCount, List<MetaInfo> objects, @U8 int totalCountType) {}
