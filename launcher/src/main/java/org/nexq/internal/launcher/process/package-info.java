/** What it takes to be a process: the main of a child, signals, and the files of the installation. */
@NullMarked
package org.nexq.internal.launcher.process;

import org.jspecify.annotations.NullMarked;
