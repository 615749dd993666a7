/** The bridge to scripts that are written on NintendoClients. */
@NullMarked
package org.nexq.internal.python;

import org.jspecify.annotations.NullMarked;
