/** Turns plugins into method tables, and runs their handlers. It has no threads or sockets: workers and the test kit share it. */
@NullMarked
package org.nexq.internal.engine;

import org.jspecify.annotations.NullMarked;
