/** The options that commands share. */
@NullMarked
package org.nexq.internal.launcher.options;

import org.jspecify.annotations.NullMarked;
