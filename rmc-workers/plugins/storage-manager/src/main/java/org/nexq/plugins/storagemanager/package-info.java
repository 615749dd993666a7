/** The stock {@code storage-manager} plugin: unique ids before NEX 3, protocol 110. */
@NullMarked
package org.nexq.plugins.storagemanager;

import org.jspecify.annotations.NullMarked;
