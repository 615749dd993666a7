package org.nexq.plugins.matchmaking;

import java.util.Map;
import org.nexq.model.Variant;

/**
 * Named values that travel with a session or a search, from NEX 3.6.
 *
 * @param values the values; names that start with {@code @} are NEX's own
 */
public record MatchmakeParam(Map<String, Variant> values) {}
