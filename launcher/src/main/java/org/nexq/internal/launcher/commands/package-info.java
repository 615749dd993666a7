/** The commands that start a server, and those that steer one. */
@NullMarked
package org.nexq.internal.launcher.commands;

import org.jspecify.annotations.NullMarked;
