/** The {@code nexq} command. */
@NullMarked
package org.nexq.internal.launcher;

import org.jspecify.annotations.NullMarked;
