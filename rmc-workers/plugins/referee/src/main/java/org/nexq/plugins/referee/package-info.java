/** The stock {@code referee} plugin: rounds of a match and their results, protocol 120. */
@NullMarked
package org.nexq.plugins.referee;

import org.jspecify.annotations.NullMarked;
