/** The stock {@code utility} plugin: unique ids and game settings, protocol 110. */
@NullMarked
package org.nexq.plugins.utility;

import org.jspecify.annotations.NullMarked;
