/** The commands that look into a running server: {@code top}, {@code connections}, {@code kick} and {@code log-level}. */
@NullMarked
package org.nexq.internal.launcher.monitor;

import org.jspecify.annotations.NullMarked;
