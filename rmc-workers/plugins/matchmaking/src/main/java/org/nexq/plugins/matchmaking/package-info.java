/**
 * The stock {@code matchmaking} plugin: protocols 21, 50 and 109, with all state in the store. A game shapes it by
 * supplying {@link org.nexq.plugins.matchmaking.MatchmakingRules} and {@link org.nexq.api.Friends}.
 */
@NullMarked
package org.nexq.plugins.matchmaking;

import org.jspecify.annotations.NullMarked;
