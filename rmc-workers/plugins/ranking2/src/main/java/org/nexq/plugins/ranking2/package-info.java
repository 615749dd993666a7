/** The stock {@code ranking2} plugin: leaderboards with seasons, protocol 122. */
@NullMarked
package org.nexq.plugins.ranking2;

import org.jspecify.annotations.NullMarked;
