/** The framing of RMC messages. Bodies pass through as bytes. */
@NullMarked
package org.nexq.internal.rmc;

import org.jspecify.annotations.NullMarked;
