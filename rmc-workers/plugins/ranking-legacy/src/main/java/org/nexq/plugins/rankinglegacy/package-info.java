/** The stock {@code ranking-legacy} plugin: leaderboards before NEX 3, protocol 112. */
@NullMarked
package org.nexq.plugins.rankinglegacy;

import org.jspecify.annotations.NullMarked;
