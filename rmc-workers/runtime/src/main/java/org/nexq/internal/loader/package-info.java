/** Finds plugin jars and gives each a class loader of its own. */
@NullMarked
package org.nexq.internal.loader;

import org.jspecify.annotations.NullMarked;
