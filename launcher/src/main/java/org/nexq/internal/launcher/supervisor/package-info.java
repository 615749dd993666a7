/** The supervisor: it starts, restarts, scales and replaces the front and the workers. */
@NullMarked
package org.nexq.internal.launcher.supervisor;

import org.jspecify.annotations.NullMarked;
