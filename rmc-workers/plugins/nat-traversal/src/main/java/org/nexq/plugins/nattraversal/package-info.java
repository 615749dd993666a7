/** The stock {@code nat-traversal} plugin: protocol 3. */
@NullMarked
package org.nexq.plugins.nattraversal;

import org.jspecify.annotations.NullMarked;
