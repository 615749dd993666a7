/** The session directory: who is connected, here and on other nodes, and what plugins have noted about them. */
@NullMarked
package org.nexq.internal.front.directory;

import org.jspecify.annotations.NullMarked;
