/** The stock {@code ranking} plugin: protocol 112, as it is from NEX 3. */
@NullMarked
package org.nexq.plugins.ranking;

import org.jspecify.annotations.NullMarked;
