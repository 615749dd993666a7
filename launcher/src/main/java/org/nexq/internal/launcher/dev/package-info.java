/** {@code nexq dev}: a whole server in one JVM. */
@NullMarked
package org.nexq.internal.launcher.dev;

import org.jspecify.annotations.NullMarked;
