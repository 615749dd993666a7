package org.nexq.api;

import java.util.Collection;
import java.util.Map;

/**
 * The hook that knows which unique ids this server has issued, and whose they are now. The stock {@code utility} and
 * {@code storage-manager} plugins supply it, and the ranking plugins ask it. It is called from handlers, and may block.
 */
@FunctionalInterface
public interface UniqueIds {
    /** Returns the pid of each id's owner. An id that this server never issued is left out. */
    Map<Long, Long> ownersOf(Collection<Long> uniqueIds);
}
