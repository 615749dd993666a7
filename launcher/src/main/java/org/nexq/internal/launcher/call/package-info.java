/** {@code nexq call}: one call, made as a client would make it. */
@NullMarked
package org.nexq.internal.launcher.call;

import org.jspecify.annotations.NullMarked;
