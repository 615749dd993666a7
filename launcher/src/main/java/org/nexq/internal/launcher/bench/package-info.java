/** {@code nexq bench}: a load generator that acts as ordinary clients do, against any PRUDP server. */
@NullMarked
package org.nexq.internal.launcher.bench;

import org.jspecify.annotations.NullMarked;
