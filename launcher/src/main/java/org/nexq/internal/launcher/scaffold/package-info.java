/** {@code nexq new-plugin}. */
@NullMarked
package org.nexq.internal.launcher.scaffold;

import org.jspecify.annotations.NullMarked;
