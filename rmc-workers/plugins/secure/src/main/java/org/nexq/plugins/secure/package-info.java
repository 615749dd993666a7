/** The stock {@code secure} plugin: station URLs, protocol 11. */
@NullMarked
package org.nexq.plugins.secure;

import org.jspecify.annotations.NullMarked;
